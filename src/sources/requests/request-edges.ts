import type { EventOwner } from '../../capture/event-owner'
import { earlyPhasesOf } from '../../capture/network/resource-timing'
import type { AttemptFacts, Emitter } from '../../capture/sink'
import { type EpochMilliseconds, type Milliseconds, realClock } from '../../model/clock'
import type { TraceEdge, TraceEvent } from '../../model/trace-event'
import type { RequestEnded } from './request-ending'

/** A shorter wait for the page's thread is the ordinary passing of a reply from one task to the next. */
export const NOTABLE_WAIT: Milliseconds = 20

/** Each span has a fixed id, so that a later edge can correct an earlier one with nothing remembered. */
const SPANS = { TTFB: 1, READ: 2, terminal: 3, QUEUE: 4, DNS: 5, CONNECT: 6, TLS: 7, DISPATCH: 8 }
const SEQUENCES_PER_REQUEST = 32
/** The first byte as Resource Timing tells it comes after every other edge. */
const CORRECTION = 20

/** The trace of a request that the browser makes, in its one attempt. `number` counts the page's requests. */
export class RequestEdges {
  private readonly attempt: AttemptFacts

  constructor(
    private readonly log: Emitter,
    private readonly owner: EventOwner,
    { requestId, originKey }: Pick<AttemptFacts, 'requestId' | 'originKey'>,
    private readonly number: number,
    private readonly sentAt: EpochMilliseconds,
  ) {
    const timeOrigin = realClock.origin
    this.attempt = {
      requestId,
      attempt: 1,
      originKey,
      connectionGeneration: 0,
      source: 'measured',
      timeOrigin,
    }
  }

  firstByte(at: EpochMilliseconds): void {
    this.edge('TTFB', 'SINGLE', SPANS.TTFB, at, { waitNs: nanoseconds(at - this.sentAt) })
  }

  read(edge: 'START' | 'END', at: EpochMilliseconds): void {
    this.edge('READ', edge, SPANS.READ, at)
  }

  terminal({ at, failure }: RequestEnded): void {
    const terminal = !failure ? 'COMPLETED' : failure.reasonClass === 'cancelled' ? 'CANCELED' : 'FAILED'
    const details = failure && { failedPhase: failure.phase, error: failure.error }
    this.edge(terminal, 'SINGLE', SPANS.terminal, at, details)
  }

  /**
   * DISPATCH is the time for which a reply lay waiting for the page's thread: its headers until `seenAt`, and
   * its body during `bodyWait`.
   */
  measured(
    entry: PerformanceResourceTiming,
    seenAt: EpochMilliseconds,
    bodyWait: [from: EpochMilliseconds, until: EpochMilliseconds] | undefined,
  ): void {
    const { origin } = realClock
    const early = earlyPhasesOf(entry)
    for (const [phase, from, to] of early?.spans ?? []) this.span(phase, origin + from, origin + to)
    const earliest = origin + (early ? entry.responseStart : entry.responseEnd)
    const isLate = seenAt - earliest >= NOTABLE_WAIT
    const arrivedAt = early || isLate ? earliest : seenAt
    const details: Partial<TraceEvent> = {
      sequence: SEQUENCES_PER_REQUEST * this.number + CORRECTION,
      ...(early?.firstByte ?? { waitNs: nanoseconds(arrivedAt - this.sentAt), timingHidden: true }),
    }
    if (entry.decodedBodySize > 0) details.decodedSize = entry.decodedBodySize
    this.edge('TTFB', 'SINGLE', SPANS.TTFB, arrivedAt, details)
    if (isLate) this.span('DISPATCH', arrivedAt, seenAt)
    if (bodyWait) this.span('DISPATCH', ...bodyWait, isLate ? 1 : 0)
  }

  private span(
    phase: keyof typeof SPANS,
    from: EpochMilliseconds,
    to: EpochMilliseconds,
    instance = 0,
  ): void {
    this.edge(phase, 'START', SPANS[phase] + instance, from, undefined, instance)
    this.edge(phase, 'END', SPANS[phase] + instance, to, undefined, instance)
  }

  private edge(
    phase: string,
    edge: TraceEdge,
    spanId: number,
    at: EpochMilliseconds,
    details?: Partial<TraceEvent>,
    instance = 0,
  ): void {
    const { log, owner, attempt } = this
    const sequence = SEQUENCES_PER_REQUEST * this.number + 2 * spanId + (edge === 'END' ? 1 : 0)
    const time = nanoseconds(at - attempt.timeOrigin)
    log.edge(owner, attempt, [phase, edge, spanId, instance, sequence, time, undefined, details])
  }
}

function nanoseconds(time: Milliseconds): number {
  return Math.round(time * 1e6)
}
