const street = document.querySelector('#street')
const matches = document.querySelector('#matches')

street.addEventListener('input', async () => {
  const text = street.value
  if (text === '') return void (matches.textContent = 'Type a name')
  const response = await fetch(`/api/streets?q=${encodeURIComponent(text)}`)
  const { count } = await response.json()
  if (text === street.value) matches.textContent = `${count} streets match`
})
