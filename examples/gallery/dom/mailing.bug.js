const addresses = Array.from({ length: 15_000 }, (_, index) => `reader${index % 12_000}@example.test`)
const button = document.querySelector('#clean')

async function cleanList() {
  button.disabled = true
  const backup = fetch('/api/backups', { method: 'POST' }).finally(() => (button.disabled = false))
  const unique = addresses.filter((address, index) => addresses.indexOf(address) === index)
  await backup
  document.querySelector('#result').innerText = `${unique.length} readers`
}

button.addEventListener('click', cleanList)
