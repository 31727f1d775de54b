import type { EpochMilliseconds } from '../../model/clock'
import { NETWORK_PHASES, type Terminal, type TraceEdge, type TraceEvent } from '../../model/trace-event'
import type { AttemptFacts } from '../sink'
import type { Tracer } from './tracer'
import type { NetworkEngineExecutionDiagnostics, TransportRequest } from './transport'

export interface OpenPhase {
  readonly id: number
  readonly phase: string
  readonly instance: number
  readonly parent: OpenPhase | undefined
}

export type EdgeDetails = Pick<
  TraceEvent,
  'error' | 'failedPhase' | 'waitNs' | 'protocol' | 'reusedConnection' | 'timingHidden'
>

type PhaseTotals = Record<string, NetworkEngineExecutionDiagnostics['phases']['QUEUE']>

const KNOWN_PHASES: readonly string[] = NETWORK_PHASES

/**
 * The hooks that an engine calls as one attempt goes on. Each updates the fixed-size totals (L0), and
 * builds an event (L1) only if someone listens.
 */
export class AttemptTrace {
  /** 0 until the attempt has a connection, and where connections cannot be seen. */
  connectionGeneration = 0
  /** Where the attempt is now: what a failure or a cancellation is blamed on. */
  phase = 'TTFB'
  #phases: PhaseTotals = {}
  #unknownCounts: Map<string, number> | undefined
  #facts: AttemptFacts | undefined
  #spans = 0
  #connectionAttempts = 0
  #protocol: string | undefined
  #reusedConnection: boolean | undefined
  readonly #tracer: Tracer
  readonly #request: Pick<TransportRequest, 'requestId' | 'owner'>
  readonly #attempt: number
  readonly #startedAt: EpochMilliseconds

  constructor(
    tracer: Tracer,
    request: Pick<TransportRequest, 'requestId' | 'owner'>,
    attempt: number,
    public originKey: string,
    startedAt: EpochMilliseconds,
  ) {
    this.#tracer = tracer
    this.#request = request
    this.#attempt = attempt
    this.#startedAt = startedAt
  }

  start(phase: string, at: EpochMilliseconds, parent?: OpenPhase): OpenPhase {
    const span = this.#open(phase, this.#nanoseconds(at), parent)
    if (phase === 'CONNECT' && !parent) this.#connectionAttempts++
    if (this.#tracer.listening) this.emit(span, 'START', at)
    return span
  }

  end(span: OpenPhase, at: EpochMilliseconds, details?: EdgeDetails): void {
    if (span.phase === 'SEND') this.phase = 'TTFB'
    this.#close(span, 'END', at, details)
  }

  single(phase: string, at: EpochMilliseconds, details?: EdgeDetails): OpenPhase {
    const span = this.#open(phase, this.#nanoseconds(at) - (details?.waitNs ?? 0))
    this.#close(span, 'SINGLE', at, details)
    return span
  }

  /** The terminal. It closes the open spans, which get no end edge. */
  finish(terminal: Terminal, at: EpochMilliseconds, error?: string): NetworkEngineExecutionDiagnostics {
    if (this.#tracer.listening) {
      const details: EdgeDetails = terminal === 'COMPLETED' ? {} : { failedPhase: this.phase }
      if (error) details.error = error
      this.emit({ id: ++this.#spans, phase: terminal, instance: 0, parent: undefined }, 'SINGLE', at, details)
    }
    const phases = this.#phases
    // Edges that come after the terminal must not change the snapshot.
    this.#phases = {}
    return {
      attempt: this.#attempt,
      terminal,
      phases,
      duration: at - this.#startedAt,
      protocol: this.#protocol,
      reusedConnection: this.#reusedConnection,
      connectionAttempts: this.#connectionAttempts,
    }
  }

  /** Publishes an edge without counting it. Called from outside, it corrects an earlier one. */
  emit(span: OpenPhase, edge: TraceEdge, at: EpochMilliseconds, details?: EdgeDetails): void {
    const tracer = this.#tracer
    const { originKey, connectionGeneration } = this
    if (this.#facts?.originKey !== originKey || this.#facts.connectionGeneration !== connectionGeneration) {
      const { source, timeOrigin } = tracer
      const { requestId } = this.#request
      this.#facts = { requestId, attempt: this.#attempt, originKey, connectionGeneration, source, timeOrigin }
    }
    tracer.publish(
      this.#facts,
      [
        span.phase,
        edge,
        span.id,
        span.instance,
        tracer.sequence++,
        this.#nanoseconds(at),
        span.parent?.id,
        details,
      ],
      this.#request.owner,
    )
  }

  #open(phase: string, firstStartNs: number, parent?: OpenPhase): OpenPhase {
    let instance: number
    if (KNOWN_PHASES.includes(phase)) {
      instance = (this.#phases[phase] ??= { firstStartNs, lastEndNs: undefined, count: 0 }).count++
    } else {
      instance = (this.#unknownCounts ??= new Map<string, number>()).get(phase) ?? 0
      this.#unknownCounts.set(phase, instance + 1)
    }
    this.phase = phase
    return { id: ++this.#spans, phase, instance, parent }
  }

  #close(span: OpenPhase, edge: TraceEdge, at: EpochMilliseconds, details?: EdgeDetails): void {
    const totals = KNOWN_PHASES.includes(span.phase) && this.#phases[span.phase]
    if (totals) totals.lastEndNs = this.#nanoseconds(at)
    this.#protocol = details?.protocol ?? this.#protocol
    this.#reusedConnection = details?.reusedConnection ?? this.#reusedConnection
    if (this.#tracer.listening) this.emit(span, edge, at, details)
  }

  #nanoseconds(at: EpochMilliseconds): number {
    return Math.round((at - this.#tracer.timeOrigin) * 1e6)
  }
}
