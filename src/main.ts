import { useSessionStorage } from '@vueuse/core'
import { createPinia } from 'pinia'
import { createApp } from 'vue'
import './styles/tokens.css'
import './styles/base.css'
import { i18n } from './ui/i18n'
import { startLogger } from './logging/client'
import { createDashboardRouter } from './router'
import { useDemoStore } from './stores/demo'
import { connectDevServer } from './stores/dev-server'
import { useFilesStore } from './stores/files'
import { loggerKey } from './stores/logger'
import { useLanguage } from './ui/language'
import { readPageSettings } from './ui/page-settings'
import { useTheme } from './ui/theme'
import CPUDebugView from './views/CPUDebugView.vue'

const IMPORTED_KEY = 'frontcpu:imported-file'

useTheme()
useLanguage()
const client = startLogger()
connectDevServer(client)
const router = createDashboardRouter()
const app = createApp(CPUDebugView).provide(loggerKey, client).use(createPinia()).use(router).use(i18n)
const page = readPageSettings()
const demo = useDemoStore()

/** The page's file, unless this is a reload of the tab that has imported it and still shows a recording. */
async function importPageFile(file: string): Promise<void> {
  const imported = useSessionStorage(IMPORTED_KEY, '')
  if (imported.value === file && router.currentRoute.value.query.recording) return
  imported.value = file
  await useFilesStore().importUrl(file)
}

async function start(): Promise<void> {
  const mounted = Promise.allSettled([router.isReady()]).then(() => app.mount('#app'))
  await Promise.all([mounted, client.ready, page.demo && demo.startByItself()])
  if (page.file) await importPageFile(page.file)
}

const ready = start()
// A logger that cannot start says so on the screen.
ready.catch(() => undefined)
Object.assign(window.frontcpu ?? {}, {
  ready,
  demo: { start: demo.start, stop: demo.stop, generate: demo.generate },
})
