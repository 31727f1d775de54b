const progress = document.querySelector('#progress')
const saved = document.querySelector('#saved')

async function poll() {
  const response = await fetch('/api/job', { cache: 'no-store' })
  progress.textContent = (await response.json()).text
}

document.querySelector('#watch').addEventListener('click', () => {
  progress.textContent = 'Watching…'
  let polls = 0
  const timer = setInterval(() => {
    poll()
    if (++polls === 24) clearInterval(timer)
  }, 50)
})

document.querySelector('#save').addEventListener('click', async () => {
  await fetch('/api/work', { method: 'POST' })
  saved.textContent = 'Saved'
})
