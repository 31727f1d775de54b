import { readApart } from '../storage/read-apart'
import type { Manifest, ReadableStorage, Reading, SegmentEntry, SelectEntries } from '../storage/storage'
import { uniqueId } from '../../model/unique-id'

const ANSWER_MS = 10_000

type Message =
  | { held: Manifest }
  | { released: string }
  | { rollCall: true }
  | { request: string; recording: string; entries: SegmentEntry[] }
  | { answer: string; segments: Map<string, unknown> }
  | { renew: string; as: string }

export type PeerChannel = Pick<BroadcastChannel, 'postMessage' | 'onmessage'>

export interface PeerHooks {
  onChanged(id: string): void
  onRenew(id: string, next: string): void
}

/** What the tabs of an origin hand each other directly: above all a recording that its writer cannot store. */
export class Peers {
  /** By id. It outlasts its writer, so that a follower keeps what it has read, and can still export it. */
  readonly held = new Map<string, Manifest>()

  private offered: Manifest | undefined
  private lastReleased = ''
  private readonly requests = new Map<string, (segments: Map<string, unknown>) => void>()

  constructor(
    private readonly channel: PeerChannel,
    private readonly local: ReadableStorage,
    private readonly hooks: PeerHooks,
  ) {
    channel.onmessage = ({ data }: MessageEvent<Message>) => void this.hear(data)
    this.post({ rollCall: true })
  }

  /** Says that this tab's recording is in its memory alone. */
  offer(manifest: Manifest): void {
    // The offer gets a history of its own, since the stored recording may go on without these events.
    this.offered = { ...manifest, history: `${manifest.history} in ${manifest.writer}` }
    this.lastReleased = ''
    this.post({ held: this.offered })
  }

  /** Says that storage has all there is of a recording. */
  release(id: string): void {
    this.held.delete(id)
    if (this.offered?.id === id) this.offered = undefined
    if (this.lastReleased !== id) this.post({ released: (this.lastReleased = id) })
  }

  renew(id: string, next: string): void {
    this.post({ renew: id, as: next })
  }

  /** Undefined if no tab holds it, or if the one that did is gone and more is wanted than we have. */
  async read(id: string, select: SelectEntries, isLive: boolean): Promise<Reading | undefined> {
    const ask = (entries: SegmentEntry[]): Promise<Map<string, unknown>> =>
      new Promise((resolve) => {
        const request = uniqueId()
        const end = (segments = new Map<string, unknown>()): void => {
          clearTimeout(timer)
          this.requests.delete(request)
          resolve(segments)
        }
        const giveUp = (): void => end(void this.held.delete(id))
        const timer = setTimeout(giveUp, isLive ? ANSWER_MS : 0)
        this.requests.set(request, end)
        this.post({ request, recording: id, entries })
      })
    return readApart(async () => this.held.get(id), ask, select)
  }

  private async hear(message: Message): Promise<void> {
    if ('held' in message) {
      this.held.set(message.held.id, message.held)
      this.hooks.onChanged(message.held.id)
    } else if ('released' in message) {
      if (this.held.delete(message.released)) this.hooks.onChanged(message.released)
    } else if ('rollCall' in message) {
      if (this.offered) this.post({ held: this.offered })
    } else if ('renew' in message) this.hooks.onRenew(message.renew, message.as)
    else if ('answer' in message) this.requests.get(message.answer)?.(message.segments)
    else if (message.recording === this.offered?.id) {
      const { request, recording, entries } = message
      const reading = await this.local.read(recording, () => entries).catch(() => undefined)
      const segments = new Map(entries.map(({ key }) => [key, reading?.segments.get(key)]))
      this.post({ answer: request, segments })
    }
  }

  private post(message: Message): void {
    this.channel.postMessage(message)
  }
}
