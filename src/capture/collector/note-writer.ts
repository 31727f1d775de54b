import { resolved } from '../call-source'
import { copyOwnPayload } from '../copy-event'
import type { CopiedEvent, EventMetadata } from '../../model/events'
import { copyValue } from '../copy-value'
import type { EventOwner } from '../event-owner'
import type { AttemptFacts, Edge, Emitter, EventDetails } from '../sink'
import { type EpochMilliseconds, realClock } from '../../model/clock'
import { type Address, type EdgesNote, type Note, NoteKind } from './journal'
import { WallAnchor } from './wall-anchor'

/** An event of one of our sources, which nothing that the app does later can change. */
interface OwnEvent {
  owner: EventOwner
  eventType: string
  payload: object
  details: EventDetails
  at: EpochMilliseconds
  stage: string
  status: string
  metadata: EventMetadata | undefined
}

export function ownEventOf(
  owner: EventOwner,
  eventType: string,
  payload: object,
  details: EventDetails,
  at: EpochMilliseconds,
): OwnEvent {
  return {
    owner,
    eventType,
    details,
    at,
    stage: details.pipelineStage ?? owner.stage,
    status: details.instructionStatus ?? owner.status,
    payload: copyOwnPayload(eventType, payload),
    metadata: details.metadata && (copyValue(details.metadata) as EventMetadata),
  }
}

/** Writes the notes of a journal, in the order of their events. */
export class NoteWriter implements Emitter {
  readonly anchor = new WallAnchor()
  notes: Note[] = []
  /** How many events they stand for. */
  count = 0
  private address: Address | undefined

  /** Without `isDated`, the time is a reading of the monotonic clock. */
  whole(event: CopiedEvent, time: EpochMilliseconds, isDated: boolean): void {
    const offset = isDated ? 0 : this.anchor.offsetFor(event.eventType, event.instructionId)
    this.add([NoteKind.Whole, time + offset, event], 1)
  }

  emit(owner: EventOwner, eventType: string, payload: object, details: EventDetails = {}): void {
    this.own(ownEventOf(owner, eventType, payload, details, details.at ?? realClock.now()))
  }

  own({ owner, eventType, payload, details, at, stage, status, metadata }: OwnEvent): void {
    const { duration, latency, callSource } = details
    const address = this.addressOf(owner)
    const time = at + this.anchor.offsetFor(eventType, address[0])
    const place = callSource && placeOf(callSource)
    this.add(
      [NoteKind.Own, time, address, eventType, stage, status, payload, duration, latency, metadata, place],
      1,
    )
  }

  edge(owner: EventOwner, attempt: AttemptFacts, edge: Edge): void {
    const last = this.notes[this.notes.length - 1] as EdgesNote | undefined
    if (last?.[3] !== attempt)
      return this.add(
        [NoteKind.Edges, this.anchor.offsetOf(owner.id), this.addressOf(owner), attempt, [edge]],
        1,
      )
    last[4].push(edge)
    this.count++
  }

  request(instructionId: string, record: object, eventCount: number): void {
    this.add([NoteKind.Request, this.anchor.offsetKeptFor(instructionId), record], eventCount)
  }

  private add(note: Note, events: number): void {
    this.notes.push(note)
    this.count += events
  }

  private addressOf({ id, type, context: { correlationId }, tags }: EventOwner): Address {
    const last = this.address
    if (last?.[0] === id && last[2] === correlationId && last[1] === type && tags.length === 0 && !last[3])
      return last
    return (this.address = [
      `${id}`,
      `${type}`,
      `${correlationId}`,
      tags.length > 0 ? (copyValue(tags) as string[]) : undefined,
    ])
  }
}

function placeOf(callSource: EventDetails['callSource']): unknown {
  try {
    return copyValue(resolved(callSource))
  } catch {
    // The app's own way of writing stacks threw.
    return undefined
  }
}
