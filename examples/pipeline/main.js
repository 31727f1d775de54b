import { Pipeline } from 'frontcpu-devtools'
import { addButton, showTasks } from '../page.js'

const tasks = new Map()

function put(task) {
  tasks.set(task.id, task)
  showTasks(tasks.values())
}

const pipeline = new Pipeline({
  isa: {
    'tasks.load': {
      meta: {},
      request: { method: 'GET', url: '/api/tasks' },
      commit: (loaded) => loaded.forEach(put),
    },
    'task.update': {
      meta: { resourceIdentifier: ({ id }) => [`task:${id}`], timeout: 30_000 },
      request: { method: 'PATCH', url: ({ id }) => `/api/tasks/${id}` },
      optimistic: {
        enabled: true,
        read: ({ id }) => tasks.get(id),
        apply(change) {
          const before = tasks.get(change.id)
          put({ ...before, ...change })
          return before
        },
        rollback: put,
      },
      commit: put,
    },
  },
})
pipeline.start()

// Changes made in other tabs arrive here. The echoes of this tab's own are dropped on the way.
pipeline.connect(new EventSource('/api/events'))
pipeline.on('task.updated', ({ data }) => put(data))

await pipeline.dispatch('tasks.load', {})

addButton('Rename and finish', () => {
  const renamed = pipeline.dispatch('task.update', { id: 1, title: 'Write the summary' })
  const finished = pipeline.dispatch('task.update', { id: 1, done: true })
  return Promise.all([renamed, finished])
})
addButton('Erase a title', () => pipeline.dispatch('task.update', { id: 2, title: '' }))
