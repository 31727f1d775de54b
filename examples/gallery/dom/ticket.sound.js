import { api } from '../api.js'

const clock = document.querySelector('#clock')
const ticket = document.querySelector('#ticket')
let latest

setInterval(() => (clock.textContent = new Date().toISOString().slice(11, 21)), 100)

async function queueAt(desk) {
  const id = (latest = crypto.randomUUID())
  const { ahead } = await api(`/queues/${desk}?ticket=${id}&at=${Date.now()}`).catch(() => ({ ahead: '?' }))
  if (id !== latest) return
  ticket.textContent = `${ahead} ahead at the ${desk}. Ticket ${id.slice(0, 8)}, taken at ${Date.now()}`
}

for (const button of document.querySelectorAll('[data-desk]')) {
  button.addEventListener('click', () => queueAt(button.dataset.desk))
}
