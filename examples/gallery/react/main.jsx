import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'

const root = document.querySelector('#app')
const { default: Page } = await import.meta.glob('./*.*.jsx')[`./${root.dataset.file}`]()

createRoot(root).render(
  <StrictMode>
    <Page />
  </StrictMode>,
)
