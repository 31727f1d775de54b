import { type Frame, type PutAnswer, type ServerMessage, SOCKET_PATH } from './wire'

const FIRST_RETRY_MS = 500
const MAX_RETRY_MS = 5_000
/** A phone that changes network leaves a socket that looks open. */
const ANSWER_MS = 60_000

export interface LinkHooks {
  onOpen(): void
  /** Null once the connection is lost. */
  onFindings(count: number | null): void
}

/** A socket to the dev server that opens again whenever it is lost. It carries one message at a time. */
export class ServerLink {
  private socket: WebSocket | undefined
  private answer: ((answer: PutAnswer | undefined) => void) | undefined
  private retry = FIRST_RETRY_MS

  constructor(
    private readonly url: string,
    private readonly hooks: LinkHooks,
  ) {
    this.connect()
  }

  get isOpen(): boolean {
    return this.socket !== undefined
  }

  /** Undefined if the connection is lost first. */
  send(frame: Frame): Promise<PutAnswer | undefined> {
    const { socket } = this
    return new Promise((resolve) => {
      if (!socket) return resolve(undefined)
      const timer = setTimeout(() => socket.close(), ANSWER_MS)
      this.answer = (answer) => {
        clearTimeout(timer)
        this.answer = undefined
        resolve(answer)
      }
      socket.send(frame)
    })
  }

  private connect(): void {
    let socket: WebSocket
    try {
      socket = new WebSocket(this.url.replace(/^http/, 'ws') + SOCKET_PATH)
    } catch {
      // The page's Content Security Policy forbids it, and the browser has said so.
      return
    }
    socket.onopen = () => {
      this.socket = socket
      this.hooks.onOpen()
    }
    socket.onmessage = ({ data }: MessageEvent<string>) => {
      const message = JSON.parse(data) as ServerMessage
      this.retry = FIRST_RETRY_MS
      if ('findings' in message) this.hooks.onFindings(message.findings)
      else this.answer?.(message)
    }
    socket.onclose = () => {
      if (this.socket) this.hooks.onFindings(null)
      this.socket = undefined
      this.answer?.(undefined)
      setTimeout(() => this.connect(), this.retry)
      this.retry = Math.min(2 * this.retry, MAX_RETRY_MS)
    }
  }
}
