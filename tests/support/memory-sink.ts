import type { EventSink } from '../../src/capture/event-sink'
import type { CPUEvent } from '../../src/model/events'

/** A sink that keeps events in an array, in the order they were recorded. Payloads are not copied. */
export function memorySink() {
  const events: CPUEvent[] = []
  const sink = {
    events,
    enabled: true as boolean,
    record(draft, timestamp) {
      events.push({ ...draft, eventId: `e${events.length + 1}`, timestamp })
    },
  } satisfies EventSink & { events: CPUEvent[] }
  return sink
}
