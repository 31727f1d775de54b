import { realClock, type EpochMilliseconds } from '../../model/clock'
import type { EventOwner } from '../../capture/event-log'
import type { ReasonClass } from '../../model/events'
import type { Span } from '../../capture/network/attempt-trace'
import { MeasuredAttempt } from '../../capture/network/measured-attempt'
import type { TraceEvent } from '../../model/trace-event'
import { Tracer } from '../../capture/network/tracer'
import { unwatched } from '../../capture/network/unwatched'
import { requestType } from '../../model/request-type'
import type { AppCaller } from '../../capture/caller'
import { type Cause, causedBy } from '../../capture/causes/cause'
import { currentCause, replyArrives } from '../../capture/causes/context'
import { Reply } from '../../capture/causes/reply'
import { ownerOfRequest } from '../../capture/owners'
import { log, nextId } from '../../capture/page-log'
import { originOf, WatchedInstruction } from '../../capture/watched-instruction'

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
  readonly reply = new Reply(this.requestId)
  private readonly cause: Cause = currentCause()
  private readonly subject: EventOwner
  private readonly own: WatchedInstruction | undefined
  private readonly inferred: true | undefined
  private readonly attempt: MeasuredAttempt
  private readonly sentAt: EpochMilliseconds
  private response: { status: number; at: EpochMilliseconds } | undefined
  private read: Span | undefined
  private ended = false

  constructor({ method, url, headers, body }: RequestFacts, stack: AppCaller) {
    const { requestId, cause } = this
    const type = requestType(method, url.href)
    const caused = causedBy(cause)
    const frames = stack.frames()
    cause.root.hold()
    const correlationId = headers.get('X-Correlation-ID') ?? undefined
    const { owner, parent, inferred, possibleOwners } = ownerOfRequest(correlationId, cause, stack)
    this.inferred = inferred
    this.subject =
      owner ??
      (this.own = new WatchedInstruction(
        requestId,
        type,
        correlationId ?? parent?.context.correlationId ?? cause.root.id,
      ))
    this.own?.created(
      {
        payload: { url: url.href, body },
        origin: originOf(cause),
        kind: 'request',
        parentId: parent?.id,
        inferred,
        possibleOwners,
        ...caused,
      },
      stack,
    )
    this.own?.executing()
    this.sentAt = realClock.now()
    log()?.emit(
      this.subject,
      'network.request_sent',
      {
        method,
        url: url.href,
        headers: Object.fromEntries(headers),
        requestId,
        inferred,
        possibleOwners,
        type,
        frames: frames.length > 1 ? frames : undefined,
        ...caused,
      },
      { ...DURING_EX, at: this.sentAt, callSource: stack },
    )
    tracer ??= new RecordingTracer(realClock, 'measured')
    this.attempt = new MeasuredAttempt(tracer, { requestId, owner: this.subject }, url)
  }

  /** Hidden from any second watcher further down the chain. */
  send<Result>(start: () => Result): Result {
    return this.attempt.send(() => unwatched(start))
  }

  /** Call just before the app is handed the headers, the body or a failure. */
  wake(): void {
    replyArrives(this.cause, this.reply)
  }

  headersArrived(status: number, contentLength: string | null): void {
    if (this.response || this.ended) return
    const { requestId, inferred } = this
    this.attempt.headersArrived()
    const at = realClock.now()
    this.response = { status, at }
    this.reply.failed = status >= 400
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
    this.reply.failed = true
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
    if (first) this.cause.root.release()
    return first
  }
}

/** Starts the record of a request, unless it is one to leave alone. `describe` may throw on bad arguments. */
export type BeginRequest = (
  describe: () => RequestFacts,
  callee: (...all: never) => unknown,
) => WatchedRequest | undefined
