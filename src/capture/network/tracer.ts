import type { Clock, EpochMilliseconds } from '../../model/clock'
import type { TraceSource } from '../../model/trace-event'
import type { AttemptFacts, Edge } from '../sink'
import { type EdgeListener, TraceRing } from './trace-ring'
import type { TraceSubscription } from './transport'

export interface TraceOptions {
  /** Turns a scheme, host and port into the `originKey` that events carry. Paths never reach a trace. */
  redactOrigin?: (origin: string) => string
}

/** What the attempts of one transport share: its clock, its listeners and the order of its events. */
export class Tracer {
  sequence = 0
  /** Read once: asking the browser for its time origin costs more than a whole hook. */
  readonly timeOrigin: EpochMilliseconds
  readonly #rings = new Set<TraceRing>()

  constructor(
    readonly clock: Clock,
    readonly source: TraceSource,
    readonly originKey = (origin: string): string => origin,
  ) {
    this.timeOrigin = clock.origin
  }

  get listening(): boolean {
    return this.#rings.size > 0
  }

  subscribe(listener: EdgeListener, capacity = 1024): TraceSubscription {
    const ring: TraceRing = new TraceRing(listener, capacity, this.clock, () => this.#rings.delete(ring))
    this.#rings.add(ring)
    return ring
  }

  publish(attempt: AttemptFacts, edge: Edge, owner: unknown): void {
    for (const ring of this.#rings) ring.push(attempt, edge, owner)
  }
}
