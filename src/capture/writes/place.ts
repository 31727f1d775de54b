import type { Basis, StateWrite } from '../../model/app-events'
import { type EpochMilliseconds, realClock } from '../../model/clock'
import type { CallSource } from '../../model/events'
import { Allowance } from '../allowance'
import { type Cause, recordedCause } from '../causes/cause'
import { context, currentCause, currentFrames } from '../causes/context'
import { chainOf, type Site, sitesOf } from '../causes/sites'
import { WRITE_LIMITS } from '../copy-value'
import { nobody } from '../event-log'
import { log, nextId } from '../page-log'
import { compare, type Difference, isObject, rawOf, stepText } from './differences'
import { basisOfValues, shareOfReplies } from './provenance'
import { countSkipped, hasRoomForLater, recordLater } from './skipped'

export interface WriteOrigin {
  cause: Cause
  at: EpochMilliseconds
  callSource?: CallSource
  /** For a write that follows a wait: the app's lines that led to it, innermost first. */
  frames?: CallSource[]
  /** What the code shows. The values may show more. */
  basis?: Basis
  /** Left out, it is worked out from the place's reads. */
  readFirst?: boolean
  within?: Place
  traits?: Pick<StateWrite, 'drawn' | 'announced' | 'control' | 'look' | 'partial' | 'presumed' | 'action'>
}

const MAX_IN_ONE_TURN = 200

const page = { allowance: /* @__PURE__ */ new Allowance(2000, 1000), turn: -1, startedAt: 0, writes: 0 }

export function originNow(site: Pick<Site, 'source' | 'basis'> | undefined): WriteOrigin {
  const cause = currentCause()
  const origin: WriteOrigin = { cause, at: realClock.now(), callSource: site?.source, basis: site?.basis }
  if (!site || !(cause.reply || cause.afterTimer)) return origin
  const isElsewhere = ({ source }: Site): boolean =>
    source.line !== site.source.line || source.file !== site.source.file
  origin.frames = chainOf([{ ...site, flags: 0 }, ...sitesOf(currentFrames()).filter(isElsewhere)])
  return origin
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
    private readonly component?: string,
  ) {}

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

  /** Like `skip`, for a write of the same line as the last. Returns false where the last was recorded. */
  skipAgain(after: unknown): boolean {
    const last = this.lastSkipped
    if (!last && hasRoomForLater()) return false
    if (last) {
      this.skipped++
      last[0] = last[1]
      last[1] = after
    } else countSkipped(this.source, 'writes')
    return true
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

  unmount(): void {
    if (this.id) log()?.emit(nobody('EX'), 'state.unmounted', { placeId: this.id })
  }

  private describe(before: unknown, after: unknown, origin: WriteOrigin): Partial<StateWrite> {
    const { cause, within, frames } = origin
    const write: Partial<StateWrite> = { ...origin.traits }
    let differences: Difference[] = []
    if (Object.is(before, after)) write.unchanged = true
    else if (isObject(before) && isObject(after)) {
      const { found, complete } = compare(before, after, 'id')
      if (!complete) write.changesIncomplete = true
      else if (found.length === 0) write.unchanged = true
      if (found[0]?.steps.length && this.source !== 'screen')
        write.changes = (differences = found).map(({ steps, before, after }) => ({
          path: steps.map(stepText).join('').replace(/^\./, ''),
          before,
          after,
        }))
    }
    const key = this.name.slice(this.name.lastIndexOf('.') + 1)
    const basis = basisOfValues({ before, after, steps: [key] }, differences, origin.basis, cause.reply)
    if (basis) write.basis = basis
    if (basis === 'current' || (origin.readFirst ?? this.wasJustRead)) write.readFirst = true
    if (this.component) write.component = this.component
    if (within) write.within = within.ownId()
    if (this.skipped > 0) write.skippedBefore = this.skipped
    const fromReply = cause.reply && shareOfReplies(after, key, cause)
    if (fromReply) write.fromReply = fromReply
    if (frames && frames.length > 1) write.frames = frames
    return write
  }

  private ownId(): string {
    return (this.id ??= `p-${nextId()}`)
  }
}
