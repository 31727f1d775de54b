import { createCollector } from '../../src/capture/collector/collector'
import { Expander } from '../../src/logging/expander'
import { Segment } from '../../src/recording/segment/segment'

/** A collector whose batches are posted and expanded as they are for the worker. */
export function collecting(options = {}) {
  const expander = new Expander(() => {})
  const outlet = {
    isFull: false,
    batches: [],
    dropped: 0,
    send(journal, dropped) {
      const segment = journal && new Segment(expander.expand(structuredClone(journal)))
      if (segment)
        this.batches.push(Array.from({ length: segment.count }, (_, index) => segment.event(index)))
      this.dropped += dropped
    },
  }
  const { collector, configure } = createCollector(outlet)
  configure(options)
  return { collector, outlet, configure, events: () => (collector.flush(), outlet.batches.flat()) }
}
