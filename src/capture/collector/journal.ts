// What the page posts to its worker. It holds secrets, and is never stored or sent anywhere else.
import type { CopiedEvent } from '../../model/events'
import type { Draft } from '../../redaction/page-secrets'
import type { RedactionRules } from '../../redaction/redactor'
import type { AttemptFacts, Edge } from '../sink'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'

/** An event as an array, which is posted and received far more quickly than an object with its keys. */
export type EventNote = ReturnType<typeof noteOf>

/** The `network.phase` events of one attempt. `offset` turns the source's clock into the wall clock. */
export interface EdgesNote {
  offset: Milliseconds
  /** What they share, as a note with no payload. */
  shared: EventNote
  attempt: AttemptFacts
  edges: Edge[]
}

export type Note = EventNote | EdgesNote

export const noteOf = (event: CopiedEvent, time: EpochMilliseconds) =>
  [
    time,
    event.eventType,
    event.instructionId,
    event.instructionType,
    event.correlationId,
    event.pipelineStage,
    event.instructionStatus,
    event.payload,
    event.duration,
    event.latency,
    event.metadata,
    event.callSource,
    event.eventId,
    event.extra,
  ] as const

export function eventOf(note: EventNote): CopiedEvent {
  return {
    eventType: note[1],
    instructionId: note[2],
    instructionType: note[3],
    correlationId: note[4],
    pipelineStage: note[5],
    instructionStatus: note[6],
    payload: note[7],
    duration: note[8],
    latency: note[9],
    metadata: note[10],
    callSource: note[11],
    eventId: note[12],
    extra: note[13],
  }
}

/** One batch of notes, with all that is needed to make a segment of them. */
export interface Journal {
  notes: Note[]
  /** How many events they stand for. */
  count: number
  size: number
  /** Events without an id are numbered from here. */
  firstId: [prefix: string, number: number]
  rules: RedactionRules | undefined
  secrets: string[]
  drafts: Draft[]
}
