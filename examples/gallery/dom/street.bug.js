const street = document.querySelector('#street')
const matches = document.querySelector('#matches')

street.addEventListener('input', async () => {
  const text = street.value
  const response = await fetch(`/api/streets?q=${encodeURIComponent(text)}`)
  const { count } = await response.json()
  if (text === street.value) matches.textContent = `${count} streets match`
})
