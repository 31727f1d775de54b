import { Recording } from '../../src/logging/recording-api'
import { RecordingData } from '../../src/recording/recording-data'
import { encodeEvents } from '../../src/recording/segment/event-encoder'
import { Segment } from '../../src/recording/segment/segment'

/** What analyses and questions read. */
export function dataOf(events, state = {}) {
  const data = new RecordingData(state)
  for (const segment of encodeEvents(events)) data.append(new Segment(segment))
  return data
}

export function recordingOf(events, options = {}) {
  const recording = new Recording(options)
  recording.ingestBatch(events)
  return recording
}

/** The events of one instruction, each written as `[time, eventType, payload?, otherFields?]`. */
export function instruction(id, type, ...steps) {
  return steps.map(([timestamp, eventType, payload = {}, fields = {}]) => ({
    eventType: eventType.includes('.') ? eventType : `instruction.${eventType}`,
    timestamp,
    instructionId: id,
    instructionType: type,
    correlationId: `correlation-${id}`,
    payload,
    ...fields,
  }))
}
