import type { EpochMilliseconds } from '../../model/clock'
import type { CPUEvent, InstructionStatus, PipelineStage } from '../../model/events'
import { type CaptureLimits, LIVE_LIMITS, ValueCapture } from './capture'
import { Field, type SegmentData } from './format'
import { KindChooser } from './kind-chooser'
import { type RedactionRules, Redactor } from './redaction'
import { SegmentWriter } from './segment-writer'
import { ValueWriter } from './value-writer'

export interface EncoderOptions {
  limits?: CaptureLimits
  redact?: RedactionRules
}

const USUAL_PLACE = new Map<unknown, [PipelineStage, InstructionStatus]>([
  ['instruction.created', ['IF', 'pending']],
  ['instruction.issued', ['SCH', 'issued']],
  ['instruction.executing', ['EX', 'executing']],
  ['instruction.responded', ['RES', 'responded']],
  ['instruction.committed', ['WB', 'committed']],
  ['instruction.failed', ['WB', 'failed']],
  ['instruction.cancelled', ['WB', 'cancelled']],
])

/** Turns events into segments: the one place where payloads are copied, cut and redacted. */
export class EventEncoder {
  private readonly segment: SegmentWriter
  private readonly values: ValueCapture
  private readonly kinds: KindChooser
  private readonly idPrefix = `${Math.random().toString(36).slice(2, 10)}-`
  private nextId = 1

  constructor({ limits = LIVE_LIMITS, redact }: EncoderOptions = {}) {
    const redactor = new Redactor(redact)
    const writer = new ValueWriter((text) => redactor.text(text))
    this.segment = new SegmentWriter(writer)
    this.values = new ValueCapture(writer, redactor, limits)
    this.kinds = new KindChooser(redactor)
  }

  get count(): number {
    return this.segment.count
  }

  /** Once true, call `finish` before the next `add`. */
  get isFull(): boolean {
    return this.segment.isFull
  }

  /** An event without an id is given one. If this throws, the event is left out and the rest are whole. */
  add(event: Partial<CPUEvent>, time: EpochMilliseconds): void {
    const { segment, values, kinds } = this
    const writer = segment.values
    const { eventId, eventType, latency, duration, metadata, callSource, payload } = event
    const unknownFields = unknownFieldsOf(event)
    const kind = kinds.choose(
      asText(eventType),
      asText(event.pipelineStage ?? USUAL_PLACE.get(eventType)?.[0]),
      asText(event.instructionStatus ?? USUAL_PLACE.get(eventType)?.[1]),
      (typeof latency === 'number' ? Field.Latency : 0) |
        (duration === undefined ? 0 : Field.Duration) |
        (metadata === undefined ? 0 : Field.Metadata) |
        (callSource === undefined ? 0 : Field.CallSource) |
        (payload === undefined ? 0 : Field.Payload) |
        (unknownFields === undefined ? 0 : Field.UnknownFields),
      metadata,
      payload,
      time,
    )
    const subject = segment.subject(
      asText(event.instructionId),
      asText(event.instructionType),
      asText(event.correlationId),
    )
    const id = eventId === undefined ? undefined : asText(eventId)

    const offset = writer.length
    if (duration !== undefined) values.capture(duration)
    if (metadata !== undefined && !kind.tags) values.capture(metadata)
    if (callSource !== undefined) values.capture(callSource)
    if (kind.template) {
      writer.beginArray(kinds.blankCount)
      for (let blank = 0; blank < kinds.blankCount; blank++) values.capture(kinds.blanks[blank])
    } else if (payload !== undefined) values.capture(payload)
    if (unknownFields) values.capture(unknownFields)

    if (kind.generation !== writer.generation) {
      kind.number = segment.kind(kind.text)
      kind.generation = writer.generation
    }
    if (id === undefined) segment.addId(this.idPrefix, this.nextId++)
    else this.addGivenId(id)
    if (typeof latency === 'number') segment.addLatency(latency)
    segment.addEvent(time, kind.number, subject, offset)
  }

  finish(): SegmentData {
    return this.segment.finish()
  }

  private addGivenId(id: string): void {
    const numbered = /^(.*-)([1-9]\d{0,8})$/s.exec(id)
    if (numbered) this.segment.addId(numbered[1], Number(numbered[2]))
    else this.segment.addId(id, 0)
  }
}

/** Encodes a batch of whole events. Throws, naming the event, before any of a bad batch can be stored. */
export function encodeEvents(events: readonly Partial<CPUEvent>[], options?: EncoderOptions): SegmentData[] {
  if (!Array.isArray(events)) throw new TypeError('Expected an array of events.')
  const encoder = new EventEncoder(options)
  const segments: SegmentData[] = []
  events.forEach((event: Partial<CPUEvent> | null, index) => {
    if (typeof event?.eventType !== 'string') throw new TypeError(`Event ${index} has no eventType.`)
    const time = event.timestamp ?? Date.now()
    if (!Number.isFinite(time)) throw new TypeError(`The timestamp of event ${index} is not a number of ms.`)
    encoder.add(event, time)
    if (encoder.isFull) segments.push(encoder.finish())
  })
  if (encoder.count > 0) segments.push(encoder.finish())
  return segments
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
        // Its column holds only numbers.
        if (typeof event[key] !== 'number' && event[key] !== undefined)
          (entries ??= []).push([key, event[key]])
        break
      default:
        ;(entries ??= []).push([key, event[key]])
    }
  }
  return entries && Object.fromEntries(entries)
}
