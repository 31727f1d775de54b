import { T0 } from './files'

/** The nth edge of a request, as the network engine makes it. */
export function phaseEvent(n, payload = {}, fields = {}) {
  return {
    eventId: `phase-${n + 1}`,
    eventType: 'network.phase',
    timestamp: T0 + 100 + n / 4,
    instructionId: 'P',
    instructionType: 'load',
    correlationId: 'c',
    pipelineStage: 'EX',
    instructionStatus: 'executing',
    metadata: { tags: ['network'] },
    payload: {
      schemaVersion: 1,
      requestId: 'P.1',
      attempt: 1,
      phase: 'READ',
      edge: n % 2 ? 'END' : 'START',
      spanId: 1,
      phaseInstance: 0,
      sequence: n,
      monotonicNs: (100 + n / 4) * 1e6,
      originKey: 'https://api.example.com',
      connectionGeneration: 3,
      source: 'simulated',
      ...payload,
    },
    ...fields,
  }
}

/** With `awkwardEvents`, what tests/unit/logging/database-v2.json holds: never change either. */
export const phaseEvents = () => [
  phaseEvent(0),
  phaseEvent(1, { protocol: 'h2', reusedConnection: true }),
  phaseEvent(2, { phase: 'TTFB', edge: 'SINGLE', waitNs: 1234.5 }),
  phaseEvent(3, { monotonicNs: 0.5 }),
  phaseEvent(4, { error: { code: 7 } }, { eventId: 'unnumbered', metadata: { tags: ['a'], priority: 1 } }),
]
