import type { CopiedEvent } from '../../model/events'
import type { EpochMilliseconds } from '../../model/clock'
import { Field } from './format'
import { KindChooser } from './kind-chooser'
import { SegmentWriter } from './segment-writer'
import { ValueEncoder } from './value-encoder'
import { ValueWriter } from './value-writer'

const USUAL_PLACE = new Map([
  ['instruction.created', ['IF', 'pending']],
  ['instruction.issued', ['SCH', 'issued']],
  ['instruction.executing', ['EX', 'executing']],
  ['instruction.responded', ['RES', 'responded']],
  ['instruction.committed', ['WB', 'committed']],
  ['instruction.failed', ['WB', 'failed']],
  ['instruction.cancelled', ['WB', 'cancelled']],
])

export class EventWriter {
  readonly segment = new SegmentWriter(new ValueWriter())
  private readonly values = new ValueEncoder(this.segment.values)
  private readonly kinds = new KindChooser()

  /** An event without an id is given the prefix and the number. */
  write(event: CopiedEvent, time: EpochMilliseconds, idPrefix: string, idNumber: number): void {
    const { segment, values, kinds } = this
    const writer = segment.values
    const { eventId, eventType, latency, duration, metadata, callSource, payload, extra } = event
    const kind = kinds.choose(
      eventType,
      event.pipelineStage ?? USUAL_PLACE.get(eventType)?.[0] ?? '',
      event.instructionStatus ?? USUAL_PLACE.get(eventType)?.[1] ?? '',
      (latency === undefined ? 0 : Field.Latency) |
        (duration === undefined ? 0 : Field.Duration) |
        (metadata === undefined ? 0 : Field.Metadata) |
        (callSource === undefined ? 0 : Field.CallSource) |
        (payload === undefined ? 0 : Field.Payload) |
        (extra === undefined ? 0 : Field.UnknownFields),
      metadata,
      payload,
      time,
    )
    const subject = segment.subject(event.instructionId, event.instructionType, event.correlationId)

    const offset = writer.length
    if (duration !== undefined) values.write(duration)
    if (metadata !== undefined && !kind.tags) values.write(metadata)
    if (callSource !== undefined) values.write(callSource)
    if (kind.template) {
      writer.beginArray(kinds.blankCount)
      for (let blank = 0; blank < kinds.blankCount; blank++) values.write(kinds.blanks[blank])
    } else if (payload !== undefined) values.write(payload)
    if (extra !== undefined) values.write(extra)

    if (kind.generation !== writer.generation) {
      kind.number = segment.kind(kind.text)
      kind.generation = writer.generation
    }
    if (eventId === undefined) segment.addId(idPrefix, idNumber)
    else this.addGivenId(eventId)
    if (latency !== undefined) segment.addLatency(latency)
    segment.addEvent(time, kind.number, subject, offset)
  }

  private addGivenId(id: string): void {
    const numbered = /^(.*-)([1-9]\d{0,8})$/s.exec(id)
    if (numbered) this.segment.addId(numbered[1], Number(numbered[2]))
    else this.segment.addId(id, 0)
  }
}
