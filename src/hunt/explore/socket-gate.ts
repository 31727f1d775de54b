// A browser lets nobody intercept a worker's WebSocket, so all sockets are sent through this proxy instead.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { type AddressInfo, connect, type Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { isDevServerTraffic } from '../../model/dev-traffic'
import type { Guard } from './guard'

const HANDSHAKE = /^GET (\S+) [^]*\r\n\r\n$/
const PROTOCOL = /^sec-websocket-protocol: (.*)/im
/** Set in the first byte of a close, a ping and a pong, which carry nothing of the app's. */
const CONTROL_FRAME = 0b1000

export interface SocketGate {
  /** For Chromium, which sends only sockets to the proxy that is named for `socks`. */
  args: string[]
  close(): void
}

/** Unless writes are allowed, a socket opens and receives, and all that the page sends on it is dropped. */
export async function openSocketGate(guard: Guard, allowWrites = false): Promise<SocketGate> {
  const server = createServer().on('connect', ({ url: host }, page) => {
    const address = `ws://${host}`
    page.on('error', () => undefined)
    if (!URL.canParse(address) || !guard.mayConnect(address)) {
      page.destroy()
      return
    }
    const { hostname, port } = new URL(address)
    const app = connect(
      Number(port || 80),
      hostname.replace(/^\[|\]$/g, '').replace(/.*\.localhost$/, 'localhost'),
    )
    app.on('error', () => page.destroy()).pipe(page)
    for (const ending of ['end', 'close']) page.on(ending, () => [app, page].forEach((one) => one.destroy()))
    page.write('HTTP/1.1 200 OK\r\n\r\n')
    if (allowWrites) page.pipe(app)
    else
      passOnlyHandshake(page, app, (path) =>
        guard.refusals.push({ cause: 'write', method: 'WS', url: address + path }),
      )
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  const { port } = server.address() as AddressInfo
  return {
    args: [
      `--proxy-server=http=direct://;https=direct://;socks=http://127.0.0.1:${port}`,
      '--proxy-bypass-list=<-loopback>',
      '--disable-quic',
    ],
    close: () => server.close(),
  }
}

function passOnlyHandshake(page: Duplex, app: Socket, noteRefusal: (path: string) => void): void {
  page.once('data', (first: Buffer) => {
    const handshake = first.toString('latin1')
    const path = HANDSHAKE.exec(handshake)?.[1]
    // An encrypted handshake cannot be told from the messages after it.
    if (path === undefined) {
      noteRefusal('')
      page.destroy()
      return
    }
    app.write(first)
    const isTools = isDevServerTraffic(path, PROTOCOL.exec(handshake)?.[1].trim())
    page.on('data', (frame: Buffer) => {
      if (!isTools && (frame[0] & CONTROL_FRAME) === 0) noteRefusal(path)
    })
  })
}
