import { once } from 'node:events'
import { type IncomingMessage, type ServerResponse, STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { type WebSocket, WebSocketServer } from 'ws'
import { Allowance } from '../../capture/allowance'
import { MAX_FRAME_BYTES, type PutAnswer, type ServerMessage } from '../../logging/relay/wire'
import { entryOf } from '../../model/collections'
import { sendText } from '../server/dashboard-site'
import { type Device, deviceOf } from './device'
import type { KeeperLink } from './keeper-thread'

/** A page has two: its worker's, and its lifeline. */
const MAX_SOCKETS_PER_DEVICE = 256
const MAX_BEACON_BYTES = 65_536
/** A page that is busy or paused does not hold up a closing server for longer. */
const LAST_WORDS_MS = 1_000
/** A page sends at most 20 a second, and a test run has many pages. */
const MESSAGES_PER_SECOND = 300
const BYTES_PER_SECOND = 40_000_000
/** A sender that goes on after this many refusals in a row is not one of our pages. */
const MAX_REFUSALS = 50
/** A phone that is locked or leaves the network closes nothing. */
const PING_MS = 10_000
const POLICY_VIOLATION = 1008

export function refuseUpgrade(socket: Duplex, status: number, text: string): void {
  socket.on('error', () => undefined)
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: text/plain; charset=utf-8`
  socket.end(`${head}\r\n\r\n${text}\n`, () => socket.destroy())
}

/** The pages that send their recordings. This thread only passes their messages on. */
export class WriterSockets {
  private readonly server = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_FRAME_BYTES,
    clientTracking: false,
  })
  private readonly sockets = new Map<number, { socket: WebSocket; device: Device; isLifeline: boolean }>()
  private readonly allowances = new Map<string, { messages: Allowance; bytes: Allowance }>()
  private lastConnection = 0

  constructor(private readonly keeper: () => KeeperLink) {}

  accept(request: IncomingMessage, socket: Duplex, head: Buffer, isLifeline: boolean): void {
    const device = deviceOf(request)
    const open = [...this.sockets.values()].filter((each) => each.device.key === device.key)
    if (open.length >= MAX_SOCKETS_PER_DEVICE)
      return refuseUpgrade(socket, 429, 'This device has too many pages connected.')
    this.server.handleUpgrade(request, socket, head, (upgraded) => this.serve(upgraded, device, isLifeline))
  }

  async takeBeacon(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const device = deviceOf(request)
    const size = Number(request.headers['content-length'])
    if (request.method !== 'POST') return sendText(response, 405, 'Use POST.')
    if (!(size <= MAX_BEACON_BYTES))
      return sendText(response, 413, 'A beacon states its length, of 64 KiB at most.')
    if (!this.admits(device, size)) return sendText(response, 429, 'Messages come too fast.')
    await this.keeper().tail(undefined, device, await buffer(request))
    response.writeHead(204).end()
  }

  /** Asks each page for the events that it has not sent yet. A page closes its lifeline once it has answered. */
  async hearLastWords(): Promise<void> {
    const signal = AbortSignal.timeout(LAST_WORDS_MS)
    const lifelines = [...this.sockets.values()].filter(({ isLifeline }) => isLifeline)
    for (const { socket } of lifelines) socket.send('closing')
    await Promise.allSettled(lifelines.map(({ socket }) => once(socket, 'close', { signal })))
  }

  send(connection: number, message: ServerMessage): void {
    this.sockets.get(connection)?.socket.send(JSON.stringify(message))
  }

  /** Pages connect again by themselves. Resolves once the keeper knows that they are gone. */
  async closeAll(keeper: KeeperLink | undefined): Promise<void> {
    const all = [...this.sockets]
    this.sockets.clear()
    for (const [, { socket }] of all) socket.terminate()
    // The keeper takes its calls in order, so the last one also waits for pages that have just closed by themselves.
    await Promise.allSettled([
      ...all.map(([connection]) => keeper?.disconnect(connection)),
      keeper?.disconnect(0),
    ])
  }

  private admits(device: Device, size: number): boolean {
    const { messages, bytes } = entryOf(this.allowances, device.key, () => ({
      messages: new Allowance(MESSAGES_PER_SECOND, MESSAGES_PER_SECOND),
      bytes: new Allowance(2 * MAX_FRAME_BYTES, BYTES_PER_SECOND),
    }))
    const now = performance.now()
    return messages.take(now) && bytes.take(now, size)
  }

  private serve(socket: WebSocket, device: Device, isLifeline: boolean): void {
    const connection = ++this.lastConnection
    const keeper = this.keeper()
    this.sockets.set(connection, { socket, device, isLifeline })
    let [isBusy, isSilent, refusals, silence] = [false, false, 0, 0]
    const answer = (reply: PutAnswer): void => {
      this.send(connection, reply)
      refusals = 'refused' in reply ? refusals + 1 : 0
      if (refusals === MAX_REFUSALS) socket.close(POLICY_VIOLATION, 'Too many messages were refused.')
    }
    socket.on('message', (data: Buffer) => {
      isSilent = false
      if (socket.readyState !== socket.OPEN) return
      if (isLifeline) {
        // A page whose lifeline is cut connects again, and repeats how far its events reach.
        if (this.admits(device, data.length))
          keeper.tail(connection, device, data).catch(() => socket.terminate())
        else socket.terminate()
        return
      }
      if (isBusy || !this.admits(device, data.length))
        return answer({ refused: 'Messages come too fast.', retry: true })
      isBusy = true
      keeper.put(connection, device, data).then(
        (reply) => ((isBusy = false), answer(reply)),
        () => socket.terminate(),
      )
    })
    const pings = setInterval(() => {
      if (isSilent) {
        silence = 2 * PING_MS
        socket.terminate()
      } else socket.ping()
      isSilent = true
    }, PING_MS).unref()
    socket.on('pong', () => (isSilent = false))
    // The library has already closed the socket with a code that says why, as it does for a message that is too large.
    socket.on('error', () => undefined)
    socket.on('close', () => {
      clearInterval(pings)
      if (this.sockets.delete(connection)) keeper.disconnect(connection, silence).catch(() => undefined)
    })
  }
}
