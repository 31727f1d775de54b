document.querySelector('#stream').addEventListener('click', async () => {
  const reader = (await fetch('/api/exports/stream')).body.getReader()
  try {
    while (!(await reader.read()).done);
  } catch {
    document.querySelector('#streamed').textContent = 'The stream broke'
  }
})

document.querySelector('#clone').addEventListener('click', async () => {
  const response = await fetch('/api/exports/clone')
  try {
    await response.clone().json()
  } catch {
    document.querySelector('#cloned').textContent = 'The clone broke'
  }
})
