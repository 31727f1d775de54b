const addresses = Array.from({ length: 15_000 }, (_, index) => `reader${index % 12_000}@example.test`)

async function cleanList() {
  const backup = fetch('/api/backups', { method: 'POST' })
  const unique = addresses.filter((address, index) => addresses.indexOf(address) === index)
  await backup
  document.querySelector('#result').innerText = `${unique.length} readers`
}

document.querySelector('#clean').addEventListener('click', cleanList)
