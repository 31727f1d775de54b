import { afterEach, beforeEach } from 'vitest'
import { setAmbientSink } from '../../../src/cpu/event-sink'
import { dataOf } from '../../support/recording'

/** Runs a recorder during each test, and undoes what the test hands to `until` afterwards. */
export function useRecorder() {
  const events = []
  const undos = []
  beforeEach(() => {
    events.length = 0
    setAmbientSink({ enabled: true, record: (event, timestamp) => events.push({ ...event, timestamp }) })
  })
  afterEach(() => {
    for (const undo of undos.splice(0).reverse()) undo()
    setAmbientSink(undefined)
  })
  return {
    events,
    untilTheEnd: (undo) => (undos.push(undo), undo),
    rows: () => dataOf(events).rows,
    payloads: (type) =>
      events.filter(({ eventType }) => eventType.endsWith(type)).map(({ payload }) => payload),
  }
}
