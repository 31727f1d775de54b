import { createPinia } from 'pinia'
import { createApp } from 'vue'
import './styles/tokens.css'
import './styles/base.css'
import App from './App.vue'
import { i18n } from './locales'
import type { LoggerClient } from './logging/client/types'
import { createDashboardRouter } from './router'
import { loggerKey } from './stores/logger'
import { useLanguage } from './ui/language'
import { useTheme } from './ui/theme'

useTheme()
const [{ startLogger }] = Object.values(
  import.meta.glob<{ startLogger: () => LoggerClient }>('./logging/client/index.ts', { eager: true }),
)
const router = createDashboardRouter()
const app = createApp(App).provide(loggerKey, startLogger()).use(createPinia()).use(router).use(i18n)
void Promise.allSettled([router.isReady(), useLanguage().loaded]).then(() => app.mount('#app'))
