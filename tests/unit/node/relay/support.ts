import { once } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer, request } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { onTestFinished, vi } from 'vitest'
import { WebSocket } from 'ws'
import { packFrame } from '../../../../src/logging/relay/wire'
import { encodeEvents } from '../../../../src/recording/segment/event-encoder'
import { newManifest } from '../../../../src/logging/worker/ledger'
import { Keeper } from '../../../../src/node/relay/keeper'
import { KeptRecordings } from '../../../../src/node/relay/kept-recordings'
import { projectAt, tokenOf } from '../../../../src/node/relay/project'
import { RelayServer } from '../../../../src/node/relay/relay-server'
import { LIMITS } from '../../../../src/node/relay/room'
import { refusalOf } from '../../../../src/node/server/request-guard'

export const SECRET = 'the-secret-of-its-creator'
export const PHONE = { 'X-Forwarded-For': '192.168.1.23', 'User-Agent': 'iPhone Safari' }

/** A project in a temporary folder, with a cache folder beside it. */
export function newProject() {
  const [root, cache] = ['project', 'cache'].map((name) => mkdtempSync(join(tmpdir(), `frontcpu-${name}-`)))
  writeFileSync(join(root, 'package.json'), '{}')
  vi.stubEnv('FRONTCPU_CACHE_DIR', cache)
  onTestFinished(() => [root, cache].forEach((folder) => rmSync(folder, { recursive: true, force: true })))
  return projectAt(root)
}

export async function openKept(id, folder) {
  const { recordings, doubts } = await new KeptRecordings(folder).open(id)
  return { ...recordings[0], doubts: doubts.map(({ reason }) => reason) }
}

/** The relay on a loopback server, with its keeper on this thread. It keeps its port while it is down. */
export async function startRelay(project = newProject(), limits = {}) {
  const [lines, token] = [[], tokenOf(project)]
  const startKeeper = (events) => {
    const keeper = new Keeper(project, events, { ...LIMITS, ...limits })
    const names = ['put', 'tail', 'disconnect', 'list', 'manifest', 'segments', 'remove']
    const calls = names.map((name) => [name, async (...args) => keeper[name](...args)])
    return { ...Object.fromEntries(calls), close: async () => {} }
  }
  let relay
  const server = createServer((request, response) =>
    relay ? relay.middleware(request, response, () => response.end('app')) : response.writeHead(502).end(),
  )
  const start = () => {
    const guard = (request) => refusalOf(request, { allowedHosts: ['.allowed.test'] })
    relay = new RelayServer({
      url: '/relay/',
      token,
      startKeeper,
      refusalOf: guard,
      print: (line) => lines.push(line),
    })
    relay.listenOn(server)
  }
  const stop = async () => {
    const running = relay
    relay = undefined
    await running?.close()
  }
  start()
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(async () => {
    await stop()
    server.closeAllConnections()
    server.close()
  })
  const { port } = server.address()
  const url = `http://127.0.0.1:${port}/relay/`

  /** Sends the path as it is written. */
  async function ask(path, headers = { Authorization: `Bearer ${token}` }, method = 'GET') {
    const [response] = await once(
      request({ host: '127.0.0.1', port, path: `/relay/${path}`, headers, method }).end(),
      'response',
    )
    return { status: response.statusCode, text: await text(response) }
  }

  /** A writer of our own making. Rejects with the status if it is refused. */
  async function connect(headers = {}) {
    const socket = new WebSocket(`${url.replace('http', 'ws')}socket`, { headers })
    await once(socket, 'open')
    const [answers, counts] = [[], []]
    socket.on('message', (data) => {
      const message = JSON.parse(data)
      if ('findings' in message) counts.push(message.findings)
      else socket.emit('answer', (answers[answers.length] = message))
    })
    const send = (frame) => (socket.send(frame), once(socket, 'answer').then(([answer]) => answer))
    const frameOf = (id, parts, { fields = {}, ...put } = {}) => {
      const segments = parts.map((events, index) => [`segment${index}`, encodeEvents(events)[0]])
      const entries = segments.map(([key]) => ({ key, events: 0, bytes: 0, start: 0, checksum: 0 }))
      const manifest = newManifest(id, id, { history: 'one', segments: entries, ...fields })
      return packFrame(
        { project: project.id, secret: SECRET, live: true, sentAt: Date.now(), manifest, ...put },
        segments,
      )
    }
    return { socket, answers, counts, send, frameOf, put: (...args) => send(frameOf(...args)) }
  }

  const list = async () => JSON.parse((await ask('recordings')).text)
  return { project, token, url, lines, server, start, stop, ask, connect, list }
}

/** A save that is sent twice at once, from `time` on. */
export function doubleSubmit(time, { url = '/api/orders', line = 12 } = {}) {
  return [0, 80].flatMap((delay) => {
    const id = `order-${time}-${delay}`
    const event = (eventType, after, payload) => ({
      eventType,
      timestamp: time + delay + after,
      instructionId: id,
      instructionType: `POST ${url}`,
      callSource: { file: 'src/Checkout.vue', line, column: 5 },
      payload,
    })
    return [
      event('instruction.created', 0, { kind: 'request' }),
      event('network.request_sent', 1, {
        requestId: id,
        method: 'POST',
        url,
        bodyDigest: 'same',
        headers: {},
      }),
      event('network.response_received', 200, { requestId: id, status: 200 }),
      event('instruction.committed', 201, {}),
    ]
  })
}
