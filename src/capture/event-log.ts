import type { Clock } from '../model/clock'
import type { CPUEventType, EventDraft, EventPayloads } from '../model/events'
import { ambientSink } from './ambient'
import { resolved } from './call-source'
import { draftOf } from './event-draft'
import type { EventOwner } from './event-owner'
import { type EventDetails, type EventSink, type Notebook, notebookOf } from './sink'

export { type EventOwner, nobody } from './event-owner'

const NO_DETAILS: EventDetails = {}

/** Addresses the events of instructions. Reach it through `active()`, so that none is built in vain. */
export class EventLog {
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

  /** Records what the worker will expand into so many events. False if the sink takes only events. */
  compact(kind: 'request', instructionId: string, record: object, eventCount: number): boolean {
    this.notebook?.[kind](instructionId, record, eventCount)
    return this.notebook !== undefined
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
