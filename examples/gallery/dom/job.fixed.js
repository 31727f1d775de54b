const progress = document.querySelector('#progress')
const saved = document.querySelector('#saved')

async function poll() {
  const response = await fetch('/api/job', { cache: 'no-store' })
  progress.textContent = (await response.json()).text
}

document.querySelector('#watch').addEventListener('click', async () => {
  progress.textContent = 'Watching…'
  for (let polls = 0; polls < 3; polls++) {
    await poll()
    await new Promise((resolve) => setTimeout(resolve, 200))
  }
})

document.querySelector('#save').addEventListener('click', async () => {
  await fetch('/api/work', { method: 'POST' })
  saved.textContent = 'Saved'
})
