import { afterEach, beforeEach } from 'vitest'
import { setAmbientSink } from '../../../src/capture/event-sink'
import { dataOf, recordingOf } from '../../support/recording'

/** Runs a recorder during each test, and undoes what the test hands to `untilTheEnd` afterwards. */
export function useRecorder() {
  const events = []
  const undos = []
  beforeEach(() => {
    events.length = 0
    const created = new Set()
    const sink = {
      enabled: true,
      record(event, timestamp) {
        if (event.eventType === 'instruction.created') created.add(event.instructionId)
        // The timings of an earlier test's requests may still be arriving.
        if (created.has(event.instructionId)) events.push({ ...event, timestamp })
      },
    }
    setAmbientSink(sink)
    return () => void (sink.enabled = false)
  })
  afterEach(() => {
    for (const undo of undos.splice(0).reverse()) undo()
    setAmbientSink(undefined)
  })
  return {
    events,
    untilTheEnd: (undo) => (undos.push(undo), undo),
    rows: () => dataOf(events).rows,
    findings: () => recordingOf(events).getFindings(),
    payloads: (type) =>
      events.filter(({ eventType }) => eventType.endsWith(type)).map(({ payload }) => payload),
  }
}
