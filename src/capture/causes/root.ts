import type { RootKind } from '../../model/app-events'
import { pageTime, realClock, type EpochMilliseconds, type Milliseconds } from '../../model/clock'
import type { EventPayloads } from '../../model/events'
import { type EventOwner, NO_TAGS } from '../event-owner'
import { idOf, log, nextSerial } from '../page-log'
import type { Reply } from './reply'
import { type SiteId, siteOf } from './sites'
import { afterThisTask, pageState } from './page-state'

type RootDetails = Omit<EventPayloads['root.started'], 'rootId' | 'rootKind' | 'startedBy'>

export interface TimedCall {
  site: SiteId
  start: Milliseconds
  duration: Milliseconds
}

const MAX_REPLIES = 8

/** Addresses the events of a root that belong to no instruction. */
class RootOwner implements EventOwner {
  readonly id = ''
  readonly type = ''
  readonly stage = 'EX'
  readonly status = 'pending'
  readonly tags = NO_TAGS
  readonly context = this
  private readonly serial = nextSerial()
  private rootId: string | undefined

  get correlationId(): string {
    return (this.rootId ??= `r-${idOf(this.serial)}`)
  }
}

/** The start of a chain. Most cause nothing, so one is described and recorded only when its id is first needed. */
export class Root {
  /** The first of the app's sites that it reached. */
  handler: SiteId | undefined
  /** It is one of very many: a frame, or a move of the pointer. */
  isRapid = false
  /** After a reply it has set a timeout that is too long to keep it busy, as the one that removes a notice may be. */
  lingers: true | undefined
  slowestCall: TimedCall | undefined
  /** Its latest replies, until it goes idle. */
  replies: Reply[] = []
  /** The number of the wake that brought the last of them. */
  lastReplyWake = 0
  private owner: RootOwner | undefined
  private pending = 0
  private mayBeIdle = false

  constructor(
    readonly kind: RootKind,
    private readonly describe: () => RootDetails,
    readonly start: EpochMilliseconds = realClock.now(),
    private readonly startedBy?: string,
  ) {
    if (kind !== 'timer' && kind !== 'other' && startedBy === undefined) this.noteOverlap()
  }

  get knownId(): string | undefined {
    return this.owner?.correlationId
  }

  /** Records the root, if that has not been done. It addresses the events that belong to no instruction. */
  recorded(): EventOwner {
    if (!this.owner) {
      const { kind: rootKind, startedBy, start: at, handler } = this
      const owner = (this.owner = new RootOwner())
      const details = this.describe()
      log()?.later(1, (log) => {
        const payload = { rootId: owner.correlationId, rootKind, startedBy, ...details }
        log.emit(owner, 'root.started', payload, { at, callSource: siteOf(handler)?.source })
      })
    }
    this.watchForIdle()
    return this.owner
  }

  get id(): string {
    return this.recorded().context.correlationId
  }

  /** A request or a timeout begins. Each `hold` needs one `release`. */
  hold(by?: 'timeout'): void {
    this.pending++
    const { waitingRoots } = pageState()
    if (by === 'timeout' && this.kind === 'timer') {
      if (this.pending === 1) waitingRoots.delete(this)
    } else if (!waitingRoots.has(this)) {
      this.noteOverlap()
      waitingRoots.set(this, pageTime())
    }
  }

  release(): void {
    this.pending--
    if (this.owner || pageState().waitingRoots.has(this)) this.watchForIdle()
  }

  private noteOverlap(): void {
    const { waitingRoots, onOverlap } = pageState()
    if (waitingRoots.size > 0) onOverlap?.(this)
  }

  received(reply: Reply): void {
    if (!this.replies.includes(reply)) this.replies = [...this.replies.slice(1 - MAX_REPLIES), reply]
  }

  /** What a reply or a timeout wakes may start more work, so idleness is judged in a later task. */
  private watchForIdle(): void {
    if (this.owner && this.kind !== 'timer' && this.kind !== 'message') pageState().busyRoots.add(this)
    if (this.mayBeIdle || this.pending > 0) return
    this.mayBeIdle = true
    afterThisTask(() => {
      this.mayBeIdle = false
      const { owner } = this
      if (this.pending === 0) pageState().waitingRoots.delete(this)
      if (this.pending > 0 || !owner) return
      this.replies = []
      pageState().busyRoots.delete(this)
      const at = realClock.now()
      log()?.later(1, (log) =>
        log.emit(owner, 'root.idle', { rootId: owner.correlationId, lingers: this.lingers }, { at }),
      )
    })
  }
}
