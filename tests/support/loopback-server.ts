import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

/**
 * A real HTTP server that does what its path says. Any path takes `?delay=ms`, `?status=code`, and `?timing`
 * to send `Timing-Allow-Origin`. Other origins may call it.
 */
export async function startLoopbackServer() {
  const listeners = new Set<ServerResponse>()
  const push = (message: unknown) => {
    for (const listener of listeners) listener.write(`data: ${JSON.stringify(message)}\n\n`)
  }

  async function answer(request: IncomingMessage, response: ServerResponse) {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1')
    const json = { 'Content-Type': 'application/json' }
    response.setHeader('Access-Control-Allow-Origin', '*')
    response.setHeader('Access-Control-Allow-Headers', '*')
    response.setHeader('Access-Control-Allow-Methods', '*')
    response.setHeader('Cache-Control', 'no-store')
    if (searchParams.has('timing')) response.setHeader('Timing-Allow-Origin', '*')
    if (request.method === 'OPTIONS') return response.end()

    const body = await text(request)
    const correlationId = request.headers['x-correlation-id']
    if (searchParams.has('echo')) push({ type: 'task.updated', correlationId, data: JSON.parse(body) })
    await sleep(Number(searchParams.get('delay')), undefined, { ref: false })
    const status = Number(searchParams.get('status') ?? 200)

    switch (pathname) {
      case '/events':
        listeners.add(response)
        response.on('close', () => listeners.delete(response))
        return response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write(': open\n\n')
      case '/hang':
        return
      case '/reset':
        return request.socket.destroy()
      case '/redirect':
        return response.writeHead(302, { Location: '/tasks' }).end()
      case '/text':
        return response.writeHead(status, { 'Content-Type': 'text/plain' }).end('任务')
      case '/empty':
        return response.writeHead(204, json).end()
      case '/not-json':
        return response.writeHead(status, json).end('<html>')
      case '/endless':
        return response.writeHead(200, json).write('[1,')
      case '/cut':
        response.writeHead(200, { ...json, 'Content-Length': 100 }).write('[1,')
        await sleep(100)
        return request.socket.end()
      case '/stream':
        response.writeHead(200, json).write('[1,')
        await sleep(100)
        return response.end('2]')
      default: {
        const { method, url, headers } = request
        const reply = JSON.stringify({ method, url, body, type: headers['content-type'], correlationId })
        return response.writeHead(status, { ...json, 'Content-Length': Buffer.byteLength(reply) }).end(reply)
      }
    }
  }

  const server = createServer((request, response) =>
    answer(request, response).catch(() => response.destroy()),
  )
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    push,
    close() {
      server.closeAllConnections()
      return new Promise((resolve) => server.close(resolve))
    },
  }
}
