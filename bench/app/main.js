import { createPinia } from 'pinia'
import { createApp, h } from 'vue'
import PageTitle from './PageTitle.vue'
import TaskRows from './TaskRows.vue'

createApp({ render: () => [h(PageTitle), h(TaskRows)] })
  .use(createPinia())
  .mount('#app')
window.mountedAt = performance.now()
