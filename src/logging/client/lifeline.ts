import { trueTime } from '../../model/true-time'
import { type Frame, packFrame, type RelayTarget, type Tail, TAIL_PATH } from '../relay/wire'
import type { Batch, PageLoad } from '../worker/protocol'

const RETRY_MS = 2_000
/** A browser takes 64 KiB of beacons at once. */
const MAX_BEACON_BYTES = 65_536
const MAX_MESSAGE_BYTES = 8_000_000

export interface LifelineOwner {
  page: PageLoad
  secret: string
  /** Closes the open batch. Gives the number of the page's events, and the batches that the server may lack. */
  unsent(): { events: number; batches: Iterable<Batch> }
}

/**
 * The page's own line to the dev server. Events take half a second through the worker and storage, and a browser can
 * be ended without a word to its pages. So the server is told at once that events exist, and knows if they never come.
 */
export class Lifeline {
  // These are taken before the sources or the app replace them.
  private readonly Socket = WebSocket
  private readonly sendOnSocket = WebSocket.prototype.send
  private readonly sendBeacon = navigator.sendBeacon.bind(navigator)
  private socket: WebSocket | undefined
  private triedAt = -Infinity
  private events = 0

  constructor(
    private readonly target: RelayTarget,
    private readonly owner: LifelineOwner,
  ) {}

  /** Says that the page has had at least this many events. Never throws, since it runs inside the app's calls. */
  tell(events = this.events): void {
    this.events = events
    try {
      if (this.socket?.readyState === this.Socket.OPEN)
        this.sendOnSocket.call(this.socket, this.frameOf([], false))
      else if (!this.socket && trueTime.performance.now() - this.triedAt > RETRY_MS) this.connect()
    } catch {
      // The page's Content Security Policy forbids the socket, and the browser has said so.
    }
  }

  /** What a closing page writes to a socket is often lost, but a beacon outlives it. */
  sayGoodbye(): void {
    this.sendBeacon(this.target.url + TAIL_PATH, this.lastEvents(MAX_BEACON_BYTES, true))
  }

  private connect(): void {
    this.triedAt = trueTime.performance.now()
    const socket = (this.socket = new this.Socket(this.target.url.replace(/^http/, 'ws') + TAIL_PATH))
    socket.onopen = () => this.tell()
    socket.onclose = () => (this.socket = undefined)
    // The server's one message says that it is about to stop.
    socket.onmessage = () => {
      this.sendOnSocket.call(socket, this.lastEvents(MAX_MESSAGE_BYTES, false))
      socket.close()
    }
  }

  /** Batches that do not fit are left out, and the server sees from the count that the end is missing. */
  private lastEvents(room: number, isGone: boolean): Frame {
    const { events, batches } = this.owner.unsent()
    this.events = events
    const taken: Batch[] = []
    let frame = this.frameOf(taken, isGone)
    for (const batch of batches) {
      taken.push(batch)
      const larger = this.frameOf(taken, isGone)
      if (larger.length > room) break
      frame = larger
    }
    return frame
  }

  private frameOf(batches: Batch[], isGone: boolean): Frame {
    const { page, secret } = this.owner
    const tail: Tail = {
      project: this.target.project,
      secret,
      page,
      sentAt: trueTime.Date.now(),
      events: this.events,
      isGone,
      batches: batches.map(({ offset, time }) => ({ offset, time })),
    }
    return packFrame(
      tail,
      batches.flatMap(({ segment }, index) => (segment ? [[String(index), segment] as const] : [])),
    )
  }
}
