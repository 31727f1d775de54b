import type { IncomingMessage, Server, ServerResponse } from 'node:http'
import type { Duplex } from 'node:stream'
import { RECORDINGS_PATH, SOCKET_PATH, TAIL_PATH } from '../../logging/relay/wire'
import { messageOf } from '../../model/errors'
import { sendText } from '../server/dashboard-site'
import { pathOf } from '../server/request-guard'
import type { KeeperLink, StartKeeper } from './keeper-thread'
import { readerRoutes, type ReaderRoutes } from './reader-routes'
import { refuseUpgrade, WriterSockets } from './writer-sockets'

export interface RelayServerOptions {
  url: string
  token: string
  startKeeper: StartKeeper
  refusalOf(request: IncomingMessage): string | undefined
  print(line: string): void
}

/** The relay's side of an HTTP server. Its keeper is started when it is first needed, and again if it dies. */
export class RelayServer {
  private keeper: KeeperLink | undefined
  private lastStop = ''
  private readonly writers = new WriterSockets(() => this.runningKeeper())
  private readonly readers: ReaderRoutes
  private readonly listening = new Map<Server, () => void>()

  constructor(private readonly options: RelayServerOptions) {
    this.readers = readerRoutes(options.token, () => this.runningKeeper())
  }

  readonly middleware = (request: IncomingMessage, response: ServerResponse, next: () => void): void => {
    // In middleware mode the app owns the server, and a request is the only way to it.
    const { server } = request.socket as { server?: Server }
    if (server) this.listenOn(server)
    const path = pathOf(request)
    if (!path.startsWith(this.options.url)) return next()
    const refusal = this.options.refusalOf(request)
    if (refusal) return sendText(response, 403, refusal)
    const [first, ...parts] = path.slice(this.options.url.length).split('/')
    if (first !== RECORDINGS_PATH && first !== TAIL_PATH)
      return sendText(response, 404, 'The relay has no such address.')
    const answered =
      first === TAIL_PATH
        ? this.writers.takeBeacon(request, response)
        : this.readers(parts, request, response)
    answered.catch((error: unknown) => sendText(response, 503, messageOf(error)))
  }

  /** Takes our upgrades before the server's listeners see them: another socket server or a proxy would answer too. */
  listenOn(server: Server): void {
    if (this.listening.has(server)) return
    const { url, refusalOf } = this.options
    const emit = server.emit as (name: string, ...args: unknown[]) => boolean
    const intercept = (name: string, ...args: unknown[]): boolean => {
      const [request, socket, head] = args as [IncomingMessage, Duplex, Buffer]
      const path = name === 'upgrade' && this.listening.has(server) && pathOf(request)
      if (path !== url + SOCKET_PATH && path !== url + TAIL_PATH) return emit.call(server, name, ...args)
      const refusal = refusalOf(request)
      if (refusal) refuseUpgrade(socket, 403, refusal)
      else this.writers.accept(request, socket, head, path === url + TAIL_PATH)
      return true
    }
    // A server with no listener for upgrades emits none, and answers them as ordinary requests.
    const others = (request: IncomingMessage, socket: Duplex, head: Buffer): void => {
      if (server.listenerCount('upgrade') === 1) answerAsOrdinary(server, request, socket, head)
    }
    server.emit = intercept
    server.on('upgrade', others)
    this.listening.set(server, () => {
      server.off('upgrade', others)
      if (server.emit === intercept) server.emit = emit
    })
  }

  async close(): Promise<void> {
    await this.writers.hearLastWords()
    for (const undo of this.listening.values()) undo()
    this.listening.clear()
    const { keeper } = this
    this.keeper = undefined
    await this.writers.closeAll(keeper)
    await keeper?.close()
  }

  private runningKeeper(): KeeperLink {
    const { startKeeper, print } = this.options
    return (this.keeper ??= startKeeper(
      { count: (connection, findings) => this.writers.send(connection, { findings }), line: print },
      (cause) => {
        if (cause !== this.lastStop) print(`The thread that keeps recordings is started again: ${cause}`)
        this.lastStop = cause
        this.keeper = undefined
        void this.writers.closeAll(undefined)
      },
    ))
  }
}

/** Node has let go of the socket, so it is given the request again, without the `Connection` that made it an upgrade. */
function answerAsOrdinary(server: Server, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  const { method, url, httpVersion, rawHeaders } = request
  const headers = rawHeaders.flatMap((name, index) =>
    index % 2 === 0 && name.toLowerCase() !== 'connection' ? `${name}: ${rawHeaders[index + 1]}` : [],
  )
  const text = [`${method} ${url} HTTP/${httpVersion}`, ...headers, 'Connection: close', '', ''].join('\r\n')
  socket.unshift(Buffer.concat([Buffer.from(text, 'latin1'), head]))
  server.emit('encrypted' in socket ? 'secureConnection' : 'connection', socket)
}
