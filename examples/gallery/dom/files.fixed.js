import { api } from '../api.js'

async function remove(button) {
  try {
    await api(`/files/${button.dataset.file}`, { method: 'DELETE' })
    button.parentElement.remove()
  } catch (error) {
    document.querySelector('#problem').textContent = error.message
  }
}

for (const button of document.querySelectorAll('li button[data-file]')) {
  button.addEventListener('click', () => remove(button))
}
