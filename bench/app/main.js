import { createPinia } from 'pinia'
import { createApp, h } from 'vue'
import Greeting from './Greeting.vue'
import Rows from './Rows.vue'

createApp({ render: () => [h(Greeting), h(Rows)] })
  .use(createPinia())
  .mount('#app')
window.mountedAt = performance.now()
