import { type EpochMilliseconds, realClock } from '../../model/clock'
import type { CopiedEvent } from '../../model/events'
import { resolved } from '../call-source'
import { copyOwnEvent } from '../copy-event'
import { copyValue } from '../copy-value'
import { DURING_EX, type EventOwner } from '../event-owner'
import type { AttemptFacts, Edge, Emitter, EventDetails } from '../sink'
import { type EdgesNote, type Note, noteOf } from './journal'
import { WallAnchor } from './wall-anchor'

/** Writes the notes of a journal, in the order of their events. */
export class NoteWriter implements Emitter {
  readonly anchor = new WallAnchor()
  notes: Note[] = []
  count = 0
  private lastEdges: EdgesNote | undefined

  /** `time` is of the wall clock. */
  dated(event: CopiedEvent, time: EpochMilliseconds): void {
    this.notes.push(noteOf(event, time))
    this.count++
  }

  /** `at` is a reading of the monotonic clock. */
  event(event: CopiedEvent, at: EpochMilliseconds, callSource?: EventDetails['callSource']): void {
    try {
      if (callSource) event.callSource = copyValue(resolved(callSource))
    } catch {
      // The app's own way of writing stacks threw.
    }
    this.dated(event, at + this.anchor.offsetFor(event.eventType, event.instructionId))
  }

  emit(owner: EventOwner, eventType: string, payload: object, details: EventDetails = {}): void {
    const event = copyOwnEvent(owner, eventType, payload, details)
    this.event(event, details.at ?? realClock.now(), details.callSource)
  }

  edge(owner: EventOwner, attempt: AttemptFacts, edge: Edge): void {
    let note = this.lastEdges?.attempt === attempt ? this.lastEdges : undefined
    if (!note || note !== this.notes.at(-1)) {
      const shared = note?.shared ?? noteOf(copyOwnEvent(owner, 'network.phase', {}, DURING_EX), 0)
      note = this.lastEdges = { offset: this.anchor.offsetOf(owner.id), shared, attempt, edges: [] }
      this.notes.push(note)
    }
    note.edges.push(edge)
    this.count++
  }
}
