import { api } from '../api.js'

async function remove(button) {
  await api(`/files/${button.dataset.file}`, { method: 'DELETE' })
  button.parentElement.remove()
}

for (const button of document.querySelectorAll('li button[data-file]')) {
  button.addEventListener('click', () => remove(button))
}
