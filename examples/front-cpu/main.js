// An ordinary front-cpu app: nothing here knows that it is being watched.
import { Pipeline, registerISA, setCorrelationIdGenerator, setHttpClient } from 'front-cpu'
import { addButton, showTasks } from '../page.js'

const tasks = new Map()

function put(task) {
  tasks.set(task.id, task)
  showTasks(tasks.values())
}

async function send(method, url, body, { headers, signal }) {
  const response = await fetch(url, { method, headers, signal, body: JSON.stringify(body) })
  if (!response.ok) throw new Error(`HTTP ${response.status}`)
  return response.json()
}

setCorrelationIdGenerator({ generate: () => crypto.randomUUID() })
setHttpClient({
  get: (url, config) => send('GET', url, undefined, config),
  patch: (url, body, config) => send('PATCH', url, body, config),
})

const update = {
  meta: { resourceIdentifier: ({ id }) => [`task:${id}`] },
  request: { method: 'PATCH', url: ({ id }) => `/api/tasks/${id}` },
  commit: put,
}

registerISA({
  'tasks.load': {
    meta: { resourceIdentifier: () => [] },
    request: { method: 'GET', url: '/api/tasks' },
    commit: (loaded) => loaded.forEach(put),
  },
  'task.update': update,
  // front-cpu starts an instruction again if it is still awaiting `validate` at the next dispatch.
  'task.finish': { ...update, validate: async ({ id }) => tasks.has(id) },
  // Under `latest`, the loser rolls back after the winner has been applied, and so erases it.
  'task.retitle': {
    ...update,
    meta: { ...update.meta, schedulingStrategy: 'latest' },
    optimistic: {
      enabled: true,
      apply(change) {
        const before = tasks.get(change.id)
        put({ ...before, ...change })
        return before
      },
      rollback: put,
    },
  },
})

const pipeline = new Pipeline()
pipeline.start()
await pipeline.dispatch('tasks.load', {})

addButton('Save one task twice', () => {
  const first = pipeline.dispatch('task.update', { id: 1, title: 'Write the summary' })
  const second = pipeline.dispatch('task.update', { id: 1, done: true })
  return Promise.all([first, second])
})
addButton('Finish all', () =>
  Promise.all([...tasks.keys()].map((id) => pipeline.dispatch('task.finish', { id, done: true }))),
)
addButton('Retitle quickly', () =>
  Promise.any(
    ['Book a hall', 'Book the big hall'].map((title) => pipeline.dispatch('task.retitle', { id: 2, title })),
  ),
)
