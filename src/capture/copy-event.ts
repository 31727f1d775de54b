import type { CopiedEvent, CPUEvent } from '../model/events'
import { type CopyLimits, copyValue, isSmall, LIVE_LIMITS, WRITE_LIMITS } from './copy-value'
import { draftOf } from './event-draft'
import type { EventOwner } from './event-owner'
import type { EventDetails } from './sink'

/** For an event from outside, of which nothing can be assumed. */
export function copyEvent(event: Partial<CPUEvent>, limits = LIVE_LIMITS): CopiedEvent {
  const { eventId, pipelineStage, instructionStatus, latency, duration, metadata, callSource, payload } =
    event
  const eventType = asText(event.eventType)
  const extra = unknownFieldsOf(event)
  return {
    eventId: eventId === undefined ? undefined : asText(eventId),
    eventType,
    instructionId: asText(event.instructionId),
    instructionType: asText(event.instructionType),
    correlationId: asText(event.correlationId),
    pipelineStage: pipelineStage && asText(pipelineStage),
    instructionStatus: instructionStatus && asText(instructionStatus),
    latency: typeof latency === 'number' ? latency : undefined,
    duration: copyUnlessSmall(duration, limits),
    metadata: copyUnlessSmall(metadata, limits),
    callSource: copyUnlessSmall(callSource, limits),
    payload: copyUnlessSmall(payload, limits),
    extra: extra && copyValue(extra, limits),
  }
}

/** A value that has been copied already. */
export class Kept {
  readonly #copy: unknown

  constructor(value: unknown, limits?: CopyLimits) {
    this.#copy = copyValue(value, limits)
  }

  /** Unlike `instanceof`, this test runs no trap of a proxy. */
  static copyOf(value: unknown, limits: CopyLimits): unknown {
    return typeof value === 'object' && value && #copy in value ? value.#copy : copyValue(value, limits)
  }
}

/** For an event of one of our sources. Its call source is left to be read later. */
export function copyOwnEvent(
  owner: EventOwner,
  type: string,
  payload: object,
  details: EventDetails,
): CopiedEvent {
  const event = draftOf(owner, type, copyOwnPayload(type, payload), details)
  if (details.metadata || owner.tags.length > 0) event.metadata = copyValue(event.metadata)
  return event
}

/** For a payload that one of our sources made and leaves alone: only the values in it may be the app's. */
export function copyOwnPayload(eventType: string, payload: object): object {
  const limits = eventType === 'state.write' ? WRITE_LIMITS : LIVE_LIMITS
  const fields = payload as Record<string, unknown>
  for (const key in fields) {
    const value = fields[key]
    if (!isSmall(value)) fields[key] = Kept.copyOf(value, limits)
  }
  return payload
}

function copyUnlessSmall(value: unknown, limits: CopyLimits): unknown {
  return isSmall(value) ? value : copyValue(value, limits)
}

function asText(value: unknown): string {
  return typeof value === 'string' ? value : String(value ?? '')
}

function unknownFieldsOf(event: Record<string, unknown>): object | undefined {
  let entries: [string, unknown][] | undefined
  for (const key in event) {
    switch (key) {
      case 'eventType':
      case 'instructionId':
      case 'instructionType':
      case 'correlationId':
      case 'pipelineStage':
      case 'instructionStatus':
      case 'payload':
      case 'metadata':
      case 'eventId':
      case 'timestamp':
      case 'duration':
      case 'callSource':
        break
      case 'latency':
        // The column for this field holds only numbers.
        if (typeof event[key] !== 'number' && event[key] !== undefined)
          (entries ??= []).push([key, event[key]])
        break
      default:
        ;(entries ??= []).push([key, event[key]])
    }
  }
  return entries && Object.fromEntries(entries)
}
