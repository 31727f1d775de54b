import type { EpochMilliseconds } from '../../model/clock'
import { AttemptTrace, type EdgeDetails, type OpenPhase } from './attempt-trace'
import { collectTimings, earlyPhasesOf, watchResourceTiming, type TimingWatch } from './resource-timing'
import type { Terminal } from '../../model/trace-event'
import type { Tracer } from './tracer'
import type { NetworkEngineExecutionDiagnostics, TransportRequest } from './transport'

/**
 * The trace of a request that the browser makes. Until the headers come, nothing can be seen; the phases
 * before them are filled in from Resource Timing, after the terminal.
 */
export class MeasuredAttempt {
  readonly trace: AttemptTrace
  readonly #tracer: Tracer
  readonly #url: URL
  readonly #startedAt: EpochMilliseconds
  #timing: TimingWatch | undefined
  #headers: [span: OpenPhase, at: EpochMilliseconds, details: EdgeDetails] | undefined
  #finished = false
  /** With what turns its times into the clock's. */
  #entry: [PerformanceResourceTiming, offset: number] | undefined

  constructor(tracer: Tracer, request: Pick<TransportRequest, 'requestId' | 'owner'>, url: URL) {
    this.#tracer = tracer
    this.#url = url
    this.#startedAt = tracer.clock.now()
    this.trace = new AttemptTrace(tracer, request, 1, tracer.originKey(url.origin), this.#startedAt)
  }

  /** `start` must start the request before it returns. */
  send<Result>(start: () => Result): Result {
    if (!this.#tracer.listening) return start()
    const calledAt = this.#tracer.clock.now()
    this.#timing = watchResourceTiming(this.#url.href, (entry, pageTime) => {
      this.#entry = [entry, calledAt - pageTime]
      if (this.#finished) this.#traceEarlyPhases()
    })
    const result = start()
    this.#timing.started()
    return result
  }

  headersArrived(): void {
    this.#timing?.answered()
    const at = this.#tracer.clock.now()
    const details = { waitNs: Math.round((at - this.#startedAt) * 1e6) }
    this.#headers = [this.trace.single('TTFB', at, details), at, details]
  }

  finish(
    terminal: Terminal,
    error?: string,
    at = this.#tracer.clock.now(),
  ): NetworkEngineExecutionDiagnostics {
    const diagnostics = this.trace.finish(terminal, at, error)
    this.#finished = true
    if (!this.#headers) this.#timing?.forget()
    if (this.#entry) this.#traceEarlyPhases()
    else if (this.#timing) collectTimings()
    return diagnostics
  }

  #traceEarlyPhases(): void {
    if (!this.#headers || !this.#entry) return
    const [entry, offset] = this.#entry
    const { trace } = this
    const [headers, seenAt, seen] = this.#headers
    const early = earlyPhasesOf(entry)
    if (!early) return trace.emit(headers, 'SINGLE', seenAt, { ...seen, timingHidden: true })
    for (const [phase, from, to] of early.spans) trace.end(trace.start(phase, offset + from), offset + to)
    trace.emit(headers, 'SINGLE', offset + entry.responseStart, early.firstByte)
  }
}
