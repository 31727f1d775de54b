import { randomUUID } from 'node:crypto'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { freshData, ROUTES } from './routes.js'

const MAX_VISITS = 100
const visits = new Map()

/** Each load of a page gets data of its own, so a reload starts afresh. */
export function startVisit(response, { isInstant, isPaused }) {
  const id = randomUUID()
  visits.set(id, { ...freshData(), isInstant })
  if (isPaused) CONTROLS['/pause'](visits.get(id))
  if (visits.size > MAX_VISITS) visits.delete(visits.keys().next().value)
  response.setHeader('Set-Cookie', `visit=${id}; Path=/; SameSite=Strict`)
}

export const visitOf = (request) =>
  visits.get(/\bvisit=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1]) ?? freshData()

// With these a script overlaps two actions however slow its machine is: no reply's delay starts in between.
const CONTROLS = {
  '/pause': (visit) => (visit.paused ??= new Promise((resolve) => (visit.resume = resolve))),
  '/resume': (visit) => {
    visit.resume?.()
    visit.paused = undefined
  },
}

function findRoute(method, pathname) {
  for (const [pattern, route] of Object.entries(ROUTES)) {
    const match = new RegExp(`^${pattern.replace(':id', '([^/]+)')}$`).exec(`${method} ${pathname}`)
    if (match) return (call) => route({ ...call, id: match[1] })
  }
  return () => ({ delay: 0, status: 404, body: { message: `There is no ${method} ${pathname}` } })
}

async function stream(response, visit, { chunks, delay }) {
  response.writeHead(200, { 'Content-Type': 'text/plain', 'X-Content-Type-Options': 'nosniff' })
  for (const chunk of chunks) {
    response.write(chunk)
    await visit.paused
    await sleep(visit.isInstant ? 5 : delay, null, { ref: false })
  }
  response.end()
}

export async function answer(request, response) {
  const { pathname, searchParams } = new URL(request.url.slice('/api'.length), 'http://gallery.test')
  const visit = visitOf(request)
  if (CONTROLS[pathname]) {
    CONTROLS[pathname](visit)
    return response.end()
  }

  const route = findRoute(request.method, pathname)
  const reply = route({
    visit,
    query: Object.fromEntries(searchParams),
    headers: request.headers,
    body: JSON.parse((await text(request)) || '{}'),
  })
  if (reply.chunks) return stream(response, visit, reply)
  const { delay, status = 200, headers, body = {}, whenDone, breaks } = reply
  // The reply is settled now and arrives later, as on a slow network.
  const json = JSON.stringify(body)
  response.writeHead(status, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store', ...headers })
  if (breaks) response.write(json.slice(0, -1))
  if (!visit.isInstant || breaks)
    await Promise.resolve(visit.paused).then(() => sleep(delay, null, { ref: false }))
  whenDone?.()
  if (breaks) response.destroy()
  else response.end(json)
}
