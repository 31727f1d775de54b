import { startJob } from '../../src/model/job'
import { questions } from '../../src/logging/questions'
import { encodeEvents } from '../../src/recording/segment/event-encoder'
import { Segment } from '../../src/recording/segment/segment'
import { dataOf } from './recording'

/** The reading side of a LoggerClient, answering the real questions in this thread after `delay(name, args)` ms. */
export function localClient(events = [], { delay = () => 0, state = {}, ...info } = {}) {
  const open = { id: 'local', name: 'Local', live: false, own: true, simulated: false, ...info }
  const data = dataOf(events, { live: open.live, ...state })
  const listeners = new Set()
  const status = () => ({ open, revision: data.revision, memoryOnly: false, notices: [] })
  const asked = []
  return {
    ready: Promise.resolve(),
    recordings: { list: async () => [open] },
    asked,
    async ask(name, args) {
      asked.push({ name, args })
      const wait = delay(name, args)
      if (wait > 0) await new Promise((resolve) => setTimeout(resolve, wait))
      return structuredClone(await questions[name](data, structuredClone(args), startJob(), async () => data))
    },
    subscribe(listener) {
      listeners.add(listener)
      listener(status())
      return () => listeners.delete(listener)
    },
    append(more) {
      for (const segment of encodeEvents(more)) data.append(new Segment(segment))
      for (const listener of listeners) listener(status())
    },
  }
}
