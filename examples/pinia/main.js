import { frontcpuPinia } from 'frontcpu-devtools/pinia'
import { createPinia } from 'pinia'
import { createApp } from 'vue'
import '../style.css'
import TaskList from './TaskList.vue'

const pinia = createPinia()
if (import.meta.env.DEV) pinia.use(frontcpuPinia())

createApp(TaskList).use(pinia).mount('#app')
