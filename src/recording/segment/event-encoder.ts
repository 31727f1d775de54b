import { copyEvent } from '../../capture/copy-event'
import { type CopyLimits, LIVE_LIMITS } from '../../capture/copy-value'
import { redactEvent } from '../../redaction/redact-event'
import { type RedactionRules, Redactor } from '../../redaction/redactor'
import type { EpochMilliseconds } from '../../model/clock'
import type { CPUEvent } from '../../model/events'
import { EventWriter } from './event-writer'
import { newIdPrefix } from '../../model/unique-id'
import type { SegmentData } from './format'
import { redactSegment } from './redact-stored'
import { Segment } from './segment'

export interface EncoderOptions {
  limits?: CopyLimits
  redact?: RedactionRules
}

/** Copies, cuts and redacts whole events, and turns them into segments. */
export class EventEncoder {
  private readonly writer = new EventWriter()
  private readonly redactor: Redactor
  private readonly limits: CopyLimits
  private readonly idPrefix = newIdPrefix()
  private nextId = 1
  /** This is the version of the known secrets when the segment began. */
  private version: number

  constructor({ limits = LIVE_LIMITS, redact }: EncoderOptions = {}) {
    this.limits = limits
    this.redactor = new Redactor(redact)
    this.version = this.redactor.known.version
  }

  get count(): number {
    return this.writer.segment.count
  }

  get isFull(): boolean {
    return this.writer.segment.isFull
  }

  /** An event without an id is given one. If this throws, the event is left out and the rest are whole. */
  add(event: Partial<CPUEvent>, time: EpochMilliseconds): void {
    const redacted = redactEvent(copyEvent(event, this.limits), this.redactor)
    this.writer.write(redacted, time, this.idPrefix, redacted.eventId === undefined ? this.nextId++ : 0)
  }

  /** For values that no event names as secrets. */
  learn(secrets: readonly string[]): void {
    for (const secret of secrets) this.redactor.known.add(secret)
  }

  finish(): SegmentData {
    const data = this.writer.segment.finish()
    const { known } = this.redactor
    if (known.version === this.version) return data
    // A value may have been written before it was seen under a secret's name.
    const redacted = redactSegment(new Segment(data), this.redactor)
    this.version = known.version
    return redacted.data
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
