import { realClock } from '../../../src/cpu/clock'
import { prepareRun, resolveSettings } from '../../../src/demo/run'
import { startLogger } from '../../../src/logging/client'
import { demoEvents, PAYLOAD_BYTES } from './demo-events.js'
import { otelSink } from './otel-sink.js'

const PACE_MS = 10
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
const isStart = ({ eventType }) => eventType === 'instruction.created'

/** The demo on the real clock, recorded or not. Returns how many instructions it dispatched. */
export async function runLive({ recording, callSources = true, seconds, seed }) {
  const client = startLogger()
  client.collector.setEnabled(recording)
  const settings = resolveSettings({ rate: 100, seed })
  // The demo takes no call sources when its ids are seeded.
  const idSeed = callSources ? undefined : seed
  const traffic = prepareRun(settings, {
    clock: realClock,
    sink: undefined,
    payloadBytes: PAYLOAD_BYTES,
    idSeed,
  })
  const { pipeline } = traffic.app
  const dispatch = pipeline.dispatch.bind(pipeline)
  let instructions = 0
  pipeline.dispatch = (...args) => (instructions++, dispatch(...args))
  traffic.start()
  await sleep(seconds * 1000)
  traffic.stop()
  pipeline.reset()
  await client.flush()
  client.collector.setEnabled(true)
  return instructions
}

let prepared
let otel

/** Makes the events of the next `replay`, outside its time. */
export async function prepare({ events, side, collectorUrl }) {
  const client = startLogger()
  const sinks = {
    ours: () => ({ record: client.collector.adopt, flush: client.flush }),
    otel: () => (otel ??= otelSink(collectorUrl)),
    nothing: () => ({ record() {}, flush() {} }),
  }
  prepared = { ...(await demoEvents(events)), sink: sinks[side]() }
  await client.recordings.create()
  window.gc()
}

/** Gives the events to the sink, in one go or at 100 instructions a second. Returns how many there were. */
export async function replay(paced) {
  const { events, times, sink } = prepared
  let instructions = 0
  for (let index = 0; index < events.length; index++) {
    if (isStart(events[index])) {
      instructions++
      if (paced) await sleep(PACE_MS)
    }
    sink.record(events[index], times[index])
  }
  await sink.flush()
  return instructions
}
