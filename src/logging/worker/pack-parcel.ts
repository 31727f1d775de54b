import { transfer } from 'comlink'
import type { RedactionRules } from '../../redaction/redactor'
import type { CPUEvent } from '../../model/events'
import { RecordingReader } from '../recording-api'
import type { Position } from '../../recording/event-table'
import type { RecordingData } from '../../recording/recording-data'
import { EventCopier } from '../../recording/segment/event-copier'
import type { SegmentData } from '../../recording/segment/format'
import { redactedSegments } from '../../recording/segment/redact-stored'
import { Segment } from '../../recording/segment/segment'
import type { Parcel } from './protocol'

/** With `rules`, the events are an export, and are redacted again as any file is. */
export function packParcel(
  data: RecordingData,
  read: (reader: RecordingReader) => unknown,
  rules?: RedactionRules,
): Parcel {
  const lists: Parcel['lists'] = []
  const wanted: Position[][] = []
  const answer = read(
    new RecordingReader(data, (positions) => {
      const events: CPUEvent[] = []
      lists.push({ events, count: positions.length })
      wanted.push(positions)
      return events
    }),
  )
  const positions = wanted.flat()
  let segments = segmentsOf(data, positions)
  if (rules)
    segments = redactedSegments(
      segments.map((stored) => new Segment(stored)),
      rules,
    ).map((segment) => segment.data)
  const latencies = new Float64Array(positions.length)
  positions.forEach((position, index) => (latencies[index] = data.latencyAt(position) ?? NaN))
  const buffers = [latencies, ...segments].map(({ buffer }) => buffer)
  return transfer({ answer, lists, segments, latencies }, buffers)
}

function segmentsOf({ table }: RecordingData, positions: Position[]): SegmentData[] {
  if (positions.length === 0) return []
  const copier = new EventCopier()
  const segments: SegmentData[] = []
  for (const position of positions) {
    if (copier.isFull) segments.push(copier.finish())
    copier.copy(table.locate(position), table.index)
  }
  return [...segments, copier.finish()]
}
