export const NETWORK_PHASES = [
  'QUEUE',
  'DNS',
  'CONNECT',
  'TLS',
  'SEND',
  'TTFB',
  'READ',
  'DECODE',
  'DISPATCH',
] as const
export type NetworkPhase = (typeof NETWORK_PHASES)[number]

export const TERMINALS = ['COMPLETED', 'FAILED', 'CANCELED'] as const
export type Terminal = (typeof TERMINALS)[number]

export type TraceEdge = 'START' | 'END' | 'SINGLE'
export type TraceSource = 'measured' | 'simulated' | 'imported'

/**
 * One edge of one attempt. TTFB is a single edge whose wait runs from SEND's end. A source that cannot
 * see SEND says when the wait began with `waitNs`.
 */
export interface TraceEvent {
  schemaVersion: 1
  requestId: string
  /** From 1. Retries and hedges are further attempts of one request. */
  attempt: number
  /** Unknown phases pass through. */
  phase: NetworkPhase | Terminal | (string & {})
  edge: TraceEdge
  /** Pairs a start with its end, within one attempt. */
  spanId: number
  parentSpanId?: number
  /** From 0: which occurrence of this phase in the attempt. */
  phaseInstance: number
  /** Breaks ties between equal times. */
  sequence: number
  /** Since the clock's origin. */
  monotonicNs: number
  /** Scheme, host and port. */
  originKey: string
  connectionGeneration: number
  source: TraceSource
  error?: string
  /** On FAILED and CANCELED. */
  failedPhase?: string
  /** On TTFB. If there are several TTFB edges with one span id, the last to be recorded is the most exact. */
  waitNs?: number
  /** These three may be on any one event of the attempt. */
  protocol?: string
  reusedConnection?: boolean
  /** The browser hid the early phases: the origin sent no `Timing-Allow-Origin`. */
  timingHidden?: true
  /** This is the body's size once it is decompressed, which the browser tells only after the terminal. */
  decodedSize?: number
}
