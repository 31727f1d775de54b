import { PiniaColada } from '@pinia/colada'
import { createPinia } from 'pinia'
import { createApp } from 'vue'

const root = document.querySelector('#app')
const { default: Page } = await import.meta.glob('./*.vue')[`./${root.dataset.file}`]()

createApp(Page).use(createPinia()).use(PiniaColada).mount(root)
