import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

/** Slow enough for actions to overlap. */
const SAVE_TIME = 400

/** The examples' server: three tasks in memory, served under /api by Vite's own dev server. */
export function taskApi() {
  const tasks = [
    { id: 1, title: 'Write the report', done: false },
    { id: 2, title: 'Book the room', done: false },
    { id: 3, title: 'Send the invitations', done: false },
  ]
  const listeners = new Set()

  async function answer(request, response) {
    const reply = (status, body) => {
      response.statusCode = status
      response.setHeader('Content-Type', 'application/json').end(JSON.stringify(body))
    }
    if (request.url === '/events') {
      listeners.add(response)
      response.on('close', () => listeners.delete(response))
      return response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write(': open\n\n')
    }
    if (request.url === '/tasks') return reply(200, tasks)
    const task = tasks.find(({ id }) => request.url === `/tasks/${id}`)
    if (!task) return reply(404, { error: 'There is no such task' })
    if (request.method !== 'PATCH') return reply(200, task)

    const { title = task.title, done = task.done } = await json(request)
    await sleep(SAVE_TIME)
    if (title === '') return reply(422, { error: 'A task needs a title' })
    Object.assign(task, { title, done })
    const echo = { type: 'task.updated', correlationId: request.headers['x-correlation-id'], data: task }
    for (const listener of listeners) listener.write(`data: ${JSON.stringify(echo)}\n\n`)
    reply(200, task)
  }

  return {
    name: 'task-api',
    configureServer({ middlewares }) {
      middlewares.use('/api', (request, response, next) => answer(request, response).catch(next))
    },
  }
}
