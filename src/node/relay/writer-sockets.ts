import { type IncomingMessage, STATUS_CODES } from 'node:http'
import type { Duplex } from 'node:stream'
import { type WebSocket, WebSocketServer } from 'ws'
import { Allowance } from '../../capture/allowance'
import { MAX_FRAME_BYTES, type PutAnswer, type ServerMessage } from '../../logging/relay/wire'
import { entryOf } from '../../model/collections'
import { type Device, deviceOf } from './device'
import type { KeeperLink } from './keeper-thread'

const MAX_SOCKETS_PER_DEVICE = 128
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
  private readonly sockets = new Map<number, { socket: WebSocket; device: Device }>()
  private readonly allowances = new Map<string, { messages: Allowance; bytes: Allowance }>()
  private lastConnection = 0

  constructor(private readonly keeper: () => KeeperLink) {}

  accept(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    const device = deviceOf(request)
    const open = [...this.sockets.values()].filter((each) => each.device.key === device.key)
    if (open.length >= MAX_SOCKETS_PER_DEVICE)
      return refuseUpgrade(socket, 429, 'This device has too many pages connected.')
    this.server.handleUpgrade(request, socket, head, (upgraded) => this.serve(upgraded, device))
  }

  send(connection: number, message: ServerMessage): void {
    this.sockets.get(connection)?.socket.send(JSON.stringify(message))
  }

  /** Pages connect again by themselves. Resolves once the keeper knows that they are gone. */
  async closeAll(keeper: KeeperLink | undefined): Promise<void> {
    const all = [...this.sockets]
    this.sockets.clear()
    for (const [, { socket }] of all) socket.terminate()
    await Promise.allSettled(all.map(([connection]) => keeper?.disconnect(connection)))
  }

  private serve(socket: WebSocket, device: Device): void {
    const connection = ++this.lastConnection
    const keeper = this.keeper()
    this.sockets.set(connection, { socket, device })
    const { messages, bytes } = entryOf(this.allowances, device.key, () => ({
      messages: new Allowance(MESSAGES_PER_SECOND, MESSAGES_PER_SECOND),
      bytes: new Allowance(2 * MAX_FRAME_BYTES, BYTES_PER_SECOND),
    }))
    let [isBusy, isSilent, refusals, silence] = [false, false, 0, 0]
    const answer = (reply: PutAnswer): void => {
      this.send(connection, reply)
      refusals = 'refused' in reply ? refusals + 1 : 0
      if (refusals === MAX_REFUSALS) socket.close(POLICY_VIOLATION, 'Too many messages were refused.')
    }
    socket.on('message', (data: Buffer) => {
      isSilent = false
      if (socket.readyState !== socket.OPEN) return
      const now = performance.now()
      if (isBusy || !messages.take(now) || !bytes.take(now, data.length))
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
    // Such as a message that is too large. The library has closed the socket with the code that says why.
    socket.on('error', () => undefined)
    socket.on('close', () => {
      clearInterval(pings)
      if (this.sockets.delete(connection)) keeper.disconnect(connection, silence).catch(() => undefined)
    })
  }
}
