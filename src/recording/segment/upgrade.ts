import { copyEvent } from '../../capture/copy-event'
import { NO_LIMITS } from '../../capture/copy-value'
import type { CPUEvent } from '../../model/events'
import { EventWriter } from './event-writer'
import { columnCutter, headerOf, type SegmentData } from './format'
import { ValueReader } from './value-reader'

/** The segment in today's format. One that is in it already is returned as it is. */
export function upgraded(data: SegmentData): SegmentData {
  return headerOf(data.buffer).version === 1 ? fromVersion1(data) : data
}

/** What an event of version 1 may have after its id, by the bits of its first byte from the second on. */
const FIELDS_1 = ['latency', 'duration', 'metadata', 'callSource', 'payload'] as const
const NUMBERED_ID_1 = 1
const UNKNOWN_FIELDS_1 = 64

/** Version 1 has the same values. Its kinds and subjects are triples of strings, and all else is in the body. */
function fromVersion1({ buffer, text }: SegmentData): SegmentData {
  const [, events, strings, tripleWords, shapeWords, bodyBytes] = new Uint32Array(buffer, 0, 6)
  const next = columnCutter(buffer, 24)
  const [times, offsets] = [next(Float64Array, events), next(Uint32Array, events)]
  const [stringEnds, triples, shapes] = [strings, tripleWords, shapeWords].map((length) =>
    next(Uint32Array, length),
  )
  const [kinds, subjects] = [next(Uint16Array, events), next(Uint16Array, events)]
  const reader = new ValueReader({ stringEnds, shapes, body: next(Uint8Array, bodyBytes) }, text)
  const textsOf = (triple: number): string[] =>
    [0, 1, 2].map((part) => reader.stringAt(triples[triple * 3 + part]))

  const writer = new EventWriter()
  for (let index = 0; index < events; index++) {
    const [eventType, pipelineStage, instructionStatus] = textsOf(kinds[index])
    const [instructionId, instructionType, correlationId] = textsOf(subjects[index])
    reader.offset = offsets[index]
    const fields = reader.byte()
    const eventId = `${reader.value() as string}${fields & NUMBERED_ID_1 ? (reader.value() as number) : ''}`
    const optional = FIELDS_1.flatMap((name, bit) => (fields & (2 << bit) ? [[name, reader.value()]] : []))
    const event = {
      ...{
        eventId,
        eventType,
        pipelineStage,
        instructionStatus,
        instructionId,
        instructionType,
        correlationId,
      },
      ...Object.fromEntries(optional),
      ...(fields & UNKNOWN_FIELDS_1 ? (reader.value() as object) : {}),
    }
    writer.write(copyEvent(event as CPUEvent, NO_LIMITS), times[index], '', 0)
  }
  return writer.segment.finish()
}
