const button = document.querySelector('#pay')
const state = document.querySelector('#state')

button.addEventListener('click', async () => {
  button.disabled = true
  try {
    await fetch('/api/invoices/7/payment', { method: 'POST' })
    state.textContent = 'Paid'
  } catch {
    state.textContent = 'The payment failed'
    button.disabled = false
  }
})
