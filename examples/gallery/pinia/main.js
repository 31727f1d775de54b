import { createPinia } from 'pinia'
import { createApp } from 'vue'

// Twins share a component, and differ in their store.
const root = document.querySelector('#app')
const { useStore } = await import.meta.glob('./*.*.js')[`./${root.dataset.file}`]()
const { default: Page } = await import.meta.glob('./*.vue')[`./${root.dataset.name}.vue`]()

createApp(Page, { useStore }).use(createPinia()).mount(root)
