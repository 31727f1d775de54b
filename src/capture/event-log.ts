import type { Clock, EpochMilliseconds } from '../model/clock'
import type { CPUEventType, EventDraft, EventPayloads } from '../model/events'
import { ambientSink } from './ambient'
import { resolved } from './call-source'
import { type CopyLimits, isSmall } from './copy-value'
import { draftOf, traceEventOf } from './event-draft'
import { DURING_EX, type EventOwner } from './event-owner'
import {
  type AttemptFacts,
  type Build,
  type Edge,
  type Emitter,
  type EventDetails,
  type EventSink,
  type Notebook,
  notebookOf,
} from './sink'

export { type EventOwner, nobody } from './event-owner'

const NO_DETAILS: EventDetails = {}

/** Addresses the events of instructions. Reach it through `active()`, so that none is built in vain. */
export class EventLog implements Emitter {
  private sink: EventSink | undefined

  constructor(
    private readonly clock: Clock,
    private readonly ownSink?: EventSink,
  ) {}

  /** Where the sink is the page's own recorder. */
  get notebook(): Notebook | undefined {
    return this.sink && notebookOf(this.sink)
  }

  active(): this | undefined {
    const candidate = this.ownSink ?? ambientSink()
    this.sink = candidate?.enabled ? candidate : undefined
    return this.sink && this
  }

  /** Calls `drain` once, just before the current batch goes. False if the sink has no batches. */
  defer(drain: () => void): boolean {
    this.notebook?.defer(drain)
    return this.notebook !== undefined
  }

  /**
   * Leaves the making of so many events until the batch goes. A thread that has just woken finds its caches cold,
   * and pays several times as much for the same work. `beginsAt` is the time of an instruction that they begin.
   */
  later(eventCount: number, build: Build, beginsAt?: EpochMilliseconds): void {
    const { notebook } = this
    if (!notebook) return build(this)
    try {
      notebook.later(eventCount, build, beginsAt)
    } catch {
      notebook.dropped += eventCount
    }
  }

  /** One of the app's values as it is now. What this returns is good only as a field of a payload. */
  keep<Value>(value: Value, limits?: CopyLimits): Value {
    try {
      return isSmall(value) ? value : ((this.notebook?.keep(value, limits) ?? value) as Value)
    } catch {
      return '[Cut: the stack was full]' as Value
    }
  }

  edge(owner: EventOwner, attempt: AttemptFacts, edge: Edge): void {
    if (this.notebook) return this.later(1, (log) => log.edge(owner, attempt, edge))
    const event = traceEventOf(attempt, edge)
    this.emit(owner, 'network.phase', event, {
      ...DURING_EX,
      at: attempt.timeOrigin + event.monotonicNs / 1e6,
    })
  }

  /** The app's values in `payload` are copied before this returns. The caller must not touch `payload` again. */
  emit<Type extends CPUEventType>(
    owner: EventOwner,
    eventType: Type,
    payload: EventPayloads[Type],
    details = NO_DETAILS,
  ): void {
    const { notebook } = this
    try {
      const at = details.at ?? this.clock.now()
      if (notebook) return notebook.event(owner, eventType, payload, details, at)
      const draft = draftOf(owner, eventType, payload, details)
      draft.callSource = resolved(details.callSource)
      this.sink?.record(draft as EventDraft, at)
    } catch (error) {
      // An app's own sink may be faulty, and must not leave an instruction half way through a stage.
      if (notebook) notebook.dropped++
      else console.error('[frontcpu] The sink threw:', error)
    }
  }
}
