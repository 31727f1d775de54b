import { SimulatedNetwork, type SimulatedNetworkOptions } from '../../src/cpu/network/simulated-network'
import type { TraceEvent } from '../../src/model/trace-event'
import type { TransportRequest } from '../../src/capture/network/transport'
import { VirtualClock } from '../../src/model/virtual-clock'

/** No jitter, so that times can be worked out by hand: a byte takes a microsecond. */
export const STEADY = { protocol: 'h2', roundTrip: 100, jitter: 0, kilobitsPerSecond: 8000 } as const

const EDGE_SIGNS = { START: '+', END: '-', SINGLE: '' }

/** Edges as words: `+DNS` starts a span, `-DNS` ends it, and a terminal names the phase that it blames. */
export function spell(events: TraceEvent[]) {
  return events
    .map(({ edge, phase, failedPhase }) => EDGE_SIGNS[edge] + phase + (failedPhase ? `(${failedPhase})` : ''))
    .join(' ')
}

export function simulatedNetwork({ server, ...options }: Partial<SimulatedNetworkOptions> = {}) {
  const clock = new VirtualClock()
  const events: TraceEvent[] = []
  const served: TransportRequest[] = []
  const network = new SimulatedNetwork({
    clock,
    profile: STEADY,
    ...options,
    server(request) {
      served.push(request)
      return server?.(request) ?? { body: 'ok' }
    },
  })
  const subscription = network.subscribe((event) => events.push(event), { capacity: 100_000 })
  const eventsOf = (requestId: string, attempt = 1) =>
    events.filter((event) => event.requestId === requestId && event.attempt === attempt)

  /** Resolves with the response or the error. */
  const send = (requestId: string, request: Partial<TransportRequest> = {}) =>
    network.send({ requestId, method: 'GET', url: '/tasks', headers: {}, ...request }).catch((error) => error)

  return {
    clock,
    network,
    subscription,
    events,
    served,
    send,
    eventsOf,
    story: (requestId: string, attempt = 1) => spell(eventsOf(requestId, attempt)),
    /** Sends, and runs the clock until nothing is left to happen. */
    async finish(requestId: string, request?: Partial<TransportRequest>) {
      const outcome = send(requestId, request)
      await clock.advance()
      return outcome
    },
  }
}
