import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { ReasonClass } from '../../model/events'
import type { TraceEdge, TraceEvent } from '../../model/trace-event'
import type { EventOwner } from '../event-owner'
import type { Emitter } from '../sink'

export const DURING_EX = { pipelineStage: 'EX', instructionStatus: 'executing' } as const

/** A shorter wait for the page's thread is the ordinary passing of a reply from one task to the next. */
export const NOTABLE_WAIT: Milliseconds = 20

/** What Resource Timing says of a request. */
export interface RequestTiming {
  /** When the headers reached the page's thread. */
  seenAt: EpochMilliseconds
  responseEnd: EpochMilliseconds
  /** Of the body once it is decompressed. 0 where the browser hides it. */
  decodedSize: number
  /** When a body that had all come by `responseEnd` reached the app, if that was notably later. */
  bodyWait?: [from: EpochMilliseconds, until: EpochMilliseconds]
  /** Absent where the browser hides the early phases. */
  early?: [
    fetchStart: EpochMilliseconds,
    requestStart: EpochMilliseconds,
    responseStart: EpochMilliseconds,
    protocol: string,
  ]
  /** Absent where the connection was reused. `tlsStart` is `end` if there was no TLS. */
  connection?: [
    dnsStart: EpochMilliseconds,
    dnsEnd: EpochMilliseconds,
    start: EpochMilliseconds,
    tlsStart: EpochMilliseconds,
    end: EpochMilliseconds,
  ]
}

interface Traced {
  requestId: string
  number: number
  originKey: string
  timeOrigin: EpochMilliseconds
  sentAt: EpochMilliseconds
}

/** Each span has a fixed id, so that a later record can correct an edge with nothing remembered. */
const SPANS = {
  TTFB: 1,
  READ: 2,
  terminal: 3,
  QUEUE: 4,
  DNS: 5,
  CONNECT: 6,
  TLS: 7,
  DISPATCH: 8,
  exactTtfb: 10,
}

/** The trace of a request that the browser makes, in its one attempt. */
export class TraceEdges {
  constructor(
    private readonly request: Traced,
    private readonly owner: EventOwner,
    private readonly log: Emitter,
  ) {}

  firstByte(at: EpochMilliseconds): void {
    this.edge('TTFB', 'SINGLE', SPANS.TTFB, at, { waitNs: nanoseconds(at - this.request.sentAt) })
  }

  read(edge: 'START' | 'END', at: EpochMilliseconds): void {
    this.edge('READ', edge, SPANS.READ, at)
  }

  terminal({
    at,
    failure,
  }: {
    at: EpochMilliseconds
    failure?: { phase: string; error: string; reasonClass: ReasonClass }
  }): void {
    const terminal = !failure ? 'COMPLETED' : failure.reasonClass === 'cancelled' ? 'CANCELED' : 'FAILED'
    const details = failure && { failedPhase: failure.phase, error: failure.error }
    this.edge(terminal, 'SINGLE', SPANS.terminal, at, details)
  }

  /** DISPATCH is the time for which a reply lay waiting for the page's thread. */
  measured({ seenAt, responseEnd, decodedSize, bodyWait, early, connection }: RequestTiming): void {
    const sequence = this.sequence(SPANS.exactTtfb, 'SINGLE')
    const size = decodedSize > 0 && { decodedSize }
    let arrivedAt = seenAt - responseEnd >= NOTABLE_WAIT ? responseEnd : seenAt
    if (early) {
      const [fetchStart, requestStart, responseStart, protocol] = early
      this.span('QUEUE', fetchStart, connection?.[0] ?? requestStart)
      if (connection) {
        const [dnsStart, dnsEnd, start, tlsStart, end] = connection
        this.span('DNS', dnsStart, dnsEnd)
        this.span('CONNECT', start, tlsStart)
        if (tlsStart < end) this.span('TLS', tlsStart, end)
      }
      arrivedAt = responseStart
      this.edge('TTFB', 'SINGLE', SPANS.TTFB, arrivedAt, {
        sequence,
        waitNs: nanoseconds(responseStart - requestStart),
        reusedConnection: !connection,
        ...(protocol && { protocol }),
        ...size,
      })
    } else {
      const waitNs = nanoseconds(arrivedAt - this.request.sentAt)
      this.edge('TTFB', 'SINGLE', SPANS.TTFB, arrivedAt, { sequence, waitNs, timingHidden: true, ...size })
    }
    const isLate = seenAt - arrivedAt >= NOTABLE_WAIT
    if (isLate) this.span('DISPATCH', arrivedAt, seenAt)
    if (bodyWait) this.span('DISPATCH', ...bodyWait, isLate ? 1 : 0)
  }

  private span(
    phase: keyof typeof SPANS,
    from: EpochMilliseconds,
    to: EpochMilliseconds,
    phaseInstance = 0,
  ): void {
    this.edge(phase, 'START', SPANS[phase] + phaseInstance, from, { phaseInstance })
    this.edge(phase, 'END', SPANS[phase] + phaseInstance, to, { phaseInstance })
  }

  private sequence(spanId: number, edge: TraceEdge): number {
    return 32 * this.request.number + 2 * spanId + (edge === 'END' ? 1 : 0)
  }

  private edge(
    phase: string,
    edge: TraceEdge,
    spanId: number,
    at: EpochMilliseconds,
    details?: Partial<TraceEvent>,
  ): void {
    const { requestId, originKey, timeOrigin } = this.request
    const event: TraceEvent = {
      schemaVersion: 1,
      requestId,
      attempt: 1,
      phase,
      edge,
      spanId,
      phaseInstance: 0,
      sequence: this.sequence(spanId, edge),
      monotonicNs: nanoseconds(at - timeOrigin),
      originKey,
      connectionGeneration: 0,
      source: 'measured',
    }
    this.log.emit(this.owner, 'network.phase', Object.assign(event, details), { ...DURING_EX, at })
  }
}

function nanoseconds(time: Milliseconds): number {
  return Math.round(time * 1e6)
}
