// No pipeline and no store: each request is an instruction of its own.
import { addButton, showTasks } from '../page.js'

async function load() {
  const response = await fetch('/api/tasks')
  showTasks(await response.json())
}

await load()

addButton('Finish with XMLHttpRequest', async () => {
  const request = new XMLHttpRequest()
  request.open('PATCH', '/api/tasks/1')
  request.send(JSON.stringify({ done: true }))
  await new Promise((resolve) => request.addEventListener('loadend', resolve))
  await load()
})
addButton('Open a missing task', async () => {
  const response = await fetch('/api/tasks/99')
  throw new Error((await response.json()).error)
})
addButton('Give up on a save', () =>
  fetch('/api/tasks/2', { method: 'PATCH', body: '{"done":true}', signal: AbortSignal.timeout(100) }),
)
