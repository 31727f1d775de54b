import { realClock } from '../../../src/model/clock'
import { prepareRun, resolveSettings } from '../../../src/demo/run'
import { startLogger } from '../../../src/logging/client'
import { demoEvents, PAYLOAD_BYTES } from './demo-events.js'
import { otelSink } from './otel-sink.js'

const PACE_MS = 10
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
const isStart = ({ eventType }) => eventType === 'instruction.created'

let deafWorker

/** The least that any recorder asks of the browser: a stack frame for each call, and a message every 50 ms. */
function bareMinimum() {
  deafWorker ??= new Worker(URL.createObjectURL(new Blob(['onmessage = () => {}'])))
  const timer = setInterval(() => deafWorker.postMessage(0), 50)
  function onDispatch() {
    const limit = Error.stackTraceLimit
    Error.stackTraceLimit = 1
    Error.captureStackTrace({}, onDispatch)
    Error.stackTraceLimit = limit
  }
  return { onDispatch, stop: () => clearInterval(timer) }
}

/** The demo on the real clock, recorded or not. Returns how many instructions it dispatched. */
export async function runLive({ recording, callSources = true, bare = false, seconds, seed }) {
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
  const minimum = bare ? bareMinimum() : undefined
  pipeline.dispatch = (...args) => (instructions++, minimum?.onDispatch(), dispatch(...args))
  traffic.start()
  await sleep(seconds * 1000)
  traffic.stop()
  minimum?.stop()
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
    ours: () => ({ record: client.collector.record.adopt, flush: client.flush }),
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
