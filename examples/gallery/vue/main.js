import { createApp } from 'vue'

const root = document.querySelector('#app')
const { default: Page } = await import.meta.glob('./*.vue')[`./${root.dataset.file}`]()

createApp(Page).mount(root)
