import { realClock } from '../../src/model/clock'
import { AttemptTrace } from '../../src/capture/network/attempt-trace'
import { SimulatedNetwork } from '../../src/cpu/network/simulated-network'
import { Tracer } from '../../src/capture/network/tracer'
import { VirtualClock } from '../../src/model/virtual-clock'

const request = { requestId: 'r', method: 'GET', url: '/tasks', headers: {} }
const HOOKS_PER_ATTEMPT = 12

/** The hooks of requests on a reused connection, and nothing else. */
window.timeHooks = (attempts, listening) => {
  const tracer = new Tracer(realClock, 'simulated')
  const subscription = listening ? tracer.subscribe(() => {}) : undefined
  const at = realClock.now()
  let diagnostics
  const start = performance.now()
  for (let done = 1; done <= attempts; done++) {
    const trace = new AttemptTrace(tracer, request, 1, 'https://api.example.com', at)
    trace.end(trace.start('QUEUE', at), at)
    trace.end(trace.start('SEND', at), at)
    trace.single('TTFB', at)
    trace.end(trace.start('READ', at), at)
    trace.end(trace.start('DECODE', at), at)
    trace.end(trace.start('DISPATCH', at), at)
    diagnostics = trace.finish('COMPLETED', at)
    if (done % 40 === 0) subscription?.flush()
  }
  const nanoseconds = ((performance.now() - start) * 1e6) / (attempts * HOOKS_PER_ATTEMPT)
  // Every event takes a sequence number as it is built.
  return { nanoseconds, eventsBuilt: tracer.sequence, terminal: diagnostics.terminal }
}

window.timeSimulation = async (requests, listening) => {
  const clock = new VirtualClock()
  const network = new SimulatedNetwork({ clock, server: () => ({ body: { id: 1 }, thinkTime: 20 }) })
  if (listening) network.subscribe(() => {})
  let timers = 0
  const start = performance.now()
  for (let done = 0; done < requests; done++) {
    const response = network.send(request)
    while (clock.step()) timers++
    await response
  }
  return { microseconds: ((performance.now() - start) * 1000) / requests, timers: timers / requests }
}
