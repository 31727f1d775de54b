import { createPinia } from 'pinia'
import { createApp, h } from 'vue'

createApp({ render: () => h('h1', 'Benchmark app') })
  .use(createPinia())
  .mount('#app')
window.mountedAt = performance.now()
