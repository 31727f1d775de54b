const button = document.querySelector('#pay')
const state = document.querySelector('#state')

button.addEventListener('click', async () => {
  button.disabled = true
  try {
    const response = await fetch('/api/invoices/7/payment', { method: 'POST' })
    if (!response.ok) throw new Error(response.statusText)
    state.textContent = 'Paid'
  } catch {
    state.textContent = 'The payment failed'
    button.disabled = false
  }
})
