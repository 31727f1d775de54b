import type { StateWrite } from '../../model/app-events'
import { type EpochMilliseconds, realClock } from '../../model/clock'
import type { CallSource } from '../../model/events'
import { Allowance } from '../allowance'
import { type Cause, recordedCause, repliesOf } from '../causes/cause'
import { context, currentCause } from '../causes/context'
import { WRITE_LIMITS } from '../copy-value'
import { nobody } from '../event-log'
import { log, nextId } from '../page-log'
import { compare, isObject, rawOf, stepText } from './differences'
import { countSkipped, recordLater } from './skipped'

/** When, why and where a write was made. */
export interface WriteOrigin {
  cause: Cause
  at: EpochMilliseconds
  callSource?: CallSource
  /** Left out, it is worked out from the place's reads and from the values. */
  readFirst?: boolean
  within?: Place
}

const MAX_IN_ONE_TURN = 200
const SHARES = ['whole', 'part', 'none'] as const

const page = { allowance: /* @__PURE__ */ new Allowance(2000, 1000), turn: -1, startedAt: 0, writes: 0 }

export function originNow(callSource: CallSource | undefined, readFirst?: boolean): WriteOrigin {
  return { cause: currentCause(), at: realClock.now(), callSource, readFirst }
}

/** Something that holds one value at a time: an object's key, a state hook, a query, an element's content. */
export class Place {
  private id: string | undefined
  private readInTurn = -1
  private forWork: Allowance | undefined
  private forTicks: Allowance | undefined
  private skipped = 0
  private lastSkipped: [before: unknown, after: unknown, origin: WriteOrigin] | undefined

  constructor(
    readonly source: string,
    readonly name: string,
  ) {}

  /** The app's own code has read it. */
  noteRead(): void {
    this.readInTurn = context().turn
  }

  get wasJustRead(): boolean {
    return this.readInTurn === context().turn
  }

  write(before: unknown, after: unknown, origin: WriteOrigin): void {
    if (this.admits(origin)) this.record(before, after, origin)
    else this.skip(before, after, origin)
  }

  /** For a source whose values are costly to get: ask, and then `record` or `skip`. */
  admits({ cause, at }: WriteOrigin): boolean {
    const { turn } = context()
    if (turn !== page.turn || at - page.startedAt > 1000) {
      page.turn = turn
      page.startedAt = at
      page.writes = 0
    }
    const { root, reply, instruction } = cause
    const isTick =
      !reply &&
      !instruction &&
      (root.isRapid || root.kind === 'timer' || root.kind === 'message' || root.kind === 'other')
    const own = isTick ? (this.forTicks ??= new Allowance(20, 2)) : (this.forWork ??= new Allowance(100, 150))
    return ++page.writes <= MAX_IN_ONE_TURN && own.take(at) && page.allowance.take(at)
  }

  skip(before: unknown, after: unknown, origin: WriteOrigin): void {
    if (origin.cause.muted || !log()) return
    if (!recordLater(this)) return countSkipped(this.source, 'writes')
    this.skipped++
    this.lastSkipped = [
      before,
      after,
      { ...origin, readFirst: origin.readFirst ?? (this.wasJustRead || undefined) },
    ]
  }

  recordSkipped(): void {
    if (!this.lastSkipped) return
    this.skipped--
    this.record(...this.lastSkipped)
  }

  record(before: unknown, after: unknown, origin: WriteOrigin): void {
    const { cause, at, callSource } = origin
    const active = log()
    if (!active || cause.muted) return
    try {
      const [old, fresh] = [rawOf(before), rawOf(after)]
      const placeId = this.ownId()
      const { name: place, source } = this
      const seen = this.describe(old, fresh, origin)
      if (seen.changes) seen.changes = active.keep(seen.changes, WRITE_LIMITS)
      const keptBefore = active.keep(old, WRITE_LIMITS)
      const keptAfter = active.keep(fresh, WRITE_LIMITS)
      const ofRoot = cause.root.recorded()
      const owner = cause.instruction ?? ofRoot
      const details = { at, callSource, pipelineStage: owner.stage, instructionStatus: owner.status }
      active.later(1, (log) => {
        const values = { placeId, place, source, before: keptBefore, after: keptAfter }
        log.emit(owner, 'state.write', Object.assign(values, recordedCause(cause), seen), details)
      })
    } catch {
      // One of the values is a proxy that throws when it is looked into.
      countSkipped(this.source, 'writes')
    }
    this.skipped = 0
    this.lastSkipped = undefined
  }

  /** Its component is gone. */
  unmount(): void {
    if (this.id) log()?.emit(nobody('EX'), 'state.unmounted', { placeId: this.id })
  }

  private describe(
    before: unknown,
    after: unknown,
    { cause, readFirst, within }: WriteOrigin,
  ): Partial<StateWrite> {
    const write: Partial<StateWrite> = {}
    if (Object.is(before, after)) write.unchanged = true
    else if (isObject(before) && isObject(after)) {
      const { found, complete } = compare(before, after, 'id')
      if (!complete) write.changesIncomplete = true
      else if (found.length === 0) write.unchanged = true
      if (found[0]?.steps.length)
        write.changes = found.map(({ steps, before, after }) => ({
          path: steps.map(stepText).join('').replace(/^\./, ''),
          before,
          after,
        }))
    }
    if (readFirst ?? (this.wasJustRead || extendsList(before, after))) write.readFirst = true
    if (within) write.within = within.ownId()
    if (this.skipped > 0) write.skippedBefore = this.skipped
    const fromReply = cause.reply && this.shareOfReplies(after, cause)
    if (fromReply) write.fromReply = fromReply
    return write
  }

  private ownId(): string {
    return (this.id ??= `p-${nextId()}`)
  }

  private shareOfReplies(value: unknown, cause: Cause): StateWrite['fromReply'] {
    const key = this.name.slice(this.name.lastIndexOf('.') + 1)
    const shares: StateWrite['fromReply'][] = []
    for (const reply of repliesOf(cause)) {
      if (reply.body !== undefined && shares.push(reply.share(value, key)) && shares.at(-1) === 'whole') break
    }
    return SHARES.find((share) => shares.includes(share))
  }
}

/** A list that keeps the very objects of the old one was built from it, though the read was not seen. */
function extendsList(before: unknown, after: unknown): boolean {
  if (!Array.isArray(before) || !Array.isArray(after) || after.length <= before.length) return false
  return [0, -1].some((end) => isObject(before.at(end)) && rawOf(before.at(end)) === rawOf(after.at(end)))
}
