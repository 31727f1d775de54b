const progress = document.querySelector('#progress')

document.querySelector('#print').addEventListener('click', async () => {
  try {
    for (let label = 1; label <= 12; label++) {
      progress.textContent = `Label ${label} of 12`
      await fetch(`/api/labels/${label}`, { method: 'PUT', signal: AbortSignal.timeout(500) })
    }
    progress.textContent = 'Done'
  } catch {
    progress.textContent = 'The printer does not answer'
  }
})
