import { realClock, type EpochMilliseconds } from '../../model/clock'
import type { EventOwner } from '../../capture/event-log'
import type { ReasonClass } from '../../model/events'
import type { Span } from '../../capture/network/attempt-trace'
import { MeasuredAttempt } from '../../capture/network/measured-attempt'
import type { TraceEvent } from '../../model/trace-event'
import { Tracer } from '../../capture/network/tracer'
import { unwatched } from '../../capture/network/unwatched'
import { requestType } from '../../model/request-type'
import type { CallStack } from '../../capture/call-stack'
import { ownerOfRequest } from '../../capture/owners'
import { log, nextId } from '../../capture/page-log'
import { WatchedInstruction } from '../../capture/watched-instruction'

export interface RequestFacts {
  method: string
  url: URL
  headers: Headers
  body: unknown
}

/** Records each edge at once: there is no engine here for a listener to disturb. */
class RecordingTracer extends Tracer {
  override listening = true

  override publish(event: TraceEvent, owner: unknown): void {
    log()?.emit(owner as EventOwner, 'network.phase', event, {
      ...DURING_EX,
      at: this.timeOrigin + event.monotonicNs / 1e6,
    })
  }
}

const DURING_EX = { pipelineStage: 'EX', instructionStatus: 'executing' } as const
let tracer: RecordingTracer | undefined

/** One request of the app's: part of the instruction that made it, or else an instruction of its own. */
export class WatchedRequest {
  private readonly requestId = nextId()
  private readonly subject: EventOwner
  private readonly own: WatchedInstruction | undefined
  private readonly inferred: true | undefined
  private readonly attempt: MeasuredAttempt
  private readonly sentAt: EpochMilliseconds
  private response: { status: number; at: EpochMilliseconds } | undefined
  private read: Span | undefined
  private ended = false

  constructor({ method, url, headers, body }: RequestFacts, stack: CallStack) {
    const { requestId } = this
    const correlationId = headers.get('X-Correlation-ID') ?? undefined
    const { owner, inferred, possibleOwners } = ownerOfRequest(correlationId, stack)
    this.inferred = inferred
    this.subject =
      owner ?? (this.own = new WatchedInstruction(requestId, requestType(method, url.href), correlationId))
    this.own?.created({ payload: { url: url.href, body }, origin: 'user', possibleOwners }, stack)
    this.own?.executing()
    this.sentAt = realClock.now()
    log()?.emit(
      this.subject,
      'network.request_sent',
      { method, url: url.href, headers: Object.fromEntries(headers), requestId, inferred, possibleOwners },
      { ...DURING_EX, at: this.sentAt, callSource: stack },
    )
    tracer ??= new RecordingTracer(realClock, 'measured')
    this.attempt = new MeasuredAttempt(tracer, { requestId, owner: this.subject }, url)
  }

  /** Hidden from any second watcher further down the chain. */
  send<Result>(start: () => Result): Result {
    return this.attempt.send(() => unwatched(start))
  }

  headersArrived(status: number, contentLength: string | null): void {
    if (this.response || this.ended) return
    const { requestId, inferred } = this
    this.attempt.headersArrived()
    const at = realClock.now()
    this.response = { status, at }
    const size = contentLength ? Number(contentLength) : undefined
    const payload = { status, latency: at - this.sentAt, size, requestId, inferred }
    log()?.emit(this.subject, 'network.response_received', payload, { ...DURING_EX, at })
  }

  /** Returns whether the end of the body is now worth reporting. */
  startReading(): boolean {
    if (this.ended || this.read) return false
    this.read = this.attempt.trace.start('READ', realClock.now())
    return true
  }

  /** If the app is not reading the body where that can be seen, the request ended with its headers. */
  completeUnlessReading(): void {
    if (!this.read) this.complete(this.response?.at)
  }

  complete(at = realClock.now()): void {
    if (!this.claimEnd()) return
    if (this.read) this.attempt.trace.end(this.read, at)
    this.attempt.finish('COMPLETED', undefined, at)
    this.own?.responded(at)
    if (!this.failOnStatus(at)) this.own?.end('committed', { result: { status: this.response?.status } }, at)
  }

  fail(error: string, reasonClass: ReasonClass, phase = this.attempt.trace.phase): void {
    if (!this.claimEnd()) return
    const { requestId, inferred } = this
    const cancelled = reasonClass === 'cancelled'
    this.attempt.trace.phase = phase
    this.attempt.finish(cancelled ? 'CANCELED' : 'FAILED', error)
    log()?.emit(this.subject, 'network.error', { phase, error, requestId, inferred }, DURING_EX)
    if (cancelled) return this.own?.end('cancelled', { reason: error, reasonClass })
    this.own?.responded()
    if (!this.failOnStatus()) this.own?.end('failed', { error, reasonClass })
  }

  private failOnStatus(at?: EpochMilliseconds): boolean {
    const status = this.response?.status ?? 0
    if (status >= 400) this.own?.end('failed', { error: `HTTP ${status}` }, at)
    return status >= 400
  }

  private claimEnd(): boolean {
    const first = !this.ended
    this.ended = true
    return first
  }
}

/** Starts the record of a request, unless it is one to leave alone. `describe` may throw on bad arguments. */
export type BeginRequest = (
  describe: () => RequestFacts,
  callee: (...all: never) => unknown,
) => WatchedRequest | undefined
