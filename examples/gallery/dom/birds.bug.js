import { api } from '../api.js'

const box = document.querySelector('#bird')
const list = document.querySelector('#birds')
let isLoading = false

async function search() {
  if (isLoading) return
  isLoading = true
  const text = box.value
  const birds = await api(`/birds?q=${encodeURIComponent(text)}`).catch(() => null)
  list.textContent = birds ? `${birds.length} found: ${birds.join(', ')}` : 'The search failed'
  isLoading = false
}

box.addEventListener('input', search)
