import type { EpochMilliseconds } from '../../model/clock'
import { messageOf, statusOf } from '../../model/errors'
import type { TraceEvent } from '../../model/trace-event'
import type { EventLog } from '../event-log'
import { DURING_EX } from '../event-owner'
import { matchTimings } from '../network/resource-timing'
import type { EdgeListener } from '../network/trace-ring'
import type {
  NetworkError,
  TraceSubscription,
  Transport,
  TransportRequest,
  TransportResponse,
} from '../network/transport'
import type { AttemptFacts, Edge, EventSink } from '../sink'
import type { ObservedInstruction, ObservedPipeline } from './observed'

/** Only a transport of the app's own keeps our events in a ring. It must hold all of a burst. */
const TRACE_RING = 1 << 18
const DETAILS = 7

interface OpenRequest {
  requestId: string
  sentAt: EpochMilliseconds
  /** The phase in which its last attempt was cut short. */
  failedPhase?: string
}

/** The observer is held weakly, or the page's recorder would keep alive every pipeline that ever sent a request. */
function drainBeforeFlush(sink: EventSink, observer: WeakRef<RequestObserver>): (() => void) | undefined {
  const undo = sink.beforeFlush?.(() => {
    const alive = observer.deref()
    if (alive) alive.catchUp()
    else undo?.()
  })
  return undo
}

export class RequestObserver {
  private readonly open = new Map<ObservedInstruction, OpenRequest[]>()
  private trace: TraceSubscription | undefined
  private stopDraining: (() => void) | undefined

  constructor(
    private readonly core: ObservedPipeline,
    private readonly sink: EventSink,
    private readonly log: EventLog,
  ) {}

  /** `transport` is absent for a request that goes through the app's own client. */
  sending(
    instruction: ObservedInstruction,
    request: TransportRequest,
    transport: Transport | undefined,
  ): void {
    if (transport && !this.trace) {
      this.trace = transport.subscribe(this.listener, { capacity: TRACE_RING })
      this.stopDraining = drainBeforeFlush(this.sink, new WeakRef(this))
    }
    const { requestId, method, url, idempotent } = request
    const headers = { ...request.headers }
    const at = this.core.clock.now()
    const others = this.open.get(instruction)
    if (others) others.push({ requestId, sentAt: at })
    else this.open.set(instruction, [{ requestId, sentAt: at }])
    this.log.later(1, (log) => {
      const payload = { method, url, headers, requestId, ...(idempotent !== undefined && { idempotent }) }
      log.emit(instruction, 'network.request_sent', payload, { at, ...DURING_EX })
    })
  }

  /** A client hands over no response, so all that is known of its status is that it was a success. */
  answered(
    instruction: ObservedInstruction,
    requestId: string,
    response?: Pick<TransportResponse, 'status' | 'size'>,
  ): void {
    const request = this.take(instruction, requestId)
    if (!request) return
    const at = this.core.clock.now()
    const { status = 200, size } = response ?? {}
    this.log.later(1, (log) => {
      const payload = { status, latency: at - request.sentAt, size, requestId }
      if (!response) Object.assign(payload, { inferred: true })
      log.emit(instruction, 'network.response_received', payload, { at, ...DURING_EX })
    })
  }

  failed(instruction: ObservedInstruction, requestId: string, error: unknown): void {
    const status = statusOf(error)
    if (status) this.answered(instruction, requestId, { status })
    else this.cutShort(instruction, requestId, error)
  }

  /** Records the end of the requests that an abort has cut short, ahead of the instruction's own end. */
  aborted(instruction: ObservedInstruction): void {
    for (const { requestId } of [...(this.open.get(instruction) ?? [])])
      this.cutShort(instruction, requestId, instruction.fault?.error)
  }

  /** Records the phases that wait to be matched with their request, or in a ring. */
  catchUp(): void {
    matchTimings()
    this.trace?.flush()
  }

  close(): void {
    this.catchUp()
    this.trace?.close()
    this.stopDraining?.()
  }

  private cutShort(instruction: ObservedInstruction, requestId: string, error: unknown): void {
    const request = this.take(instruction, requestId)
    if (!request) return
    // The name is tested, since the app may have its own copy of the class.
    const reported =
      error instanceof Error && error.name === 'NetworkError' ? (error as NetworkError).phase : undefined
    const phase = reported ?? request.failedPhase ?? 'unknown'
    this.log.emit(instruction, 'network.error', { phase, error: messageOf(error), requestId })
  }

  /** Records the request's phases first, so that they precede its end. */
  private take(instruction: ObservedInstruction, requestId: string): OpenRequest | undefined {
    this.trace?.flush()
    const requests = this.open.get(instruction) ?? []
    const index = requests.findIndex((request) => request.requestId === requestId)
    if (index < 0) return undefined
    if (requests.length === 1) this.open.delete(instruction)
    return requests.splice(index, 1)[0]
  }

  /** Whether an edge is of this pipeline's. If so, what it tells of its request is kept. */
  private follows(
    owner: unknown,
    { attempt, requestId }: Pick<TraceEvent, 'attempt' | 'requestId'>,
    failedPhase: string | undefined,
  ): owner is ObservedInstruction {
    const instruction = owner as ObservedInstruction | undefined
    if (instruction?.core !== this.core || !this.sink.enabled) return false
    if (attempt - 1 > instruction.context.retryCount) instruction.context.retryCount = attempt - 1
    const request = failedPhase && this.open.get(instruction)?.find((open) => open.requestId === requestId)
    if (request) request.failedPhase = failedPhase
    return true
  }

  /** Our own transports call `onEdge`, and any other calls the function itself. */
  private readonly listener: EdgeListener = Object.assign(
    (event: TraceEvent, owner: unknown): void => {
      if (!this.follows(owner, event, event.failedPhase)) return
      const at = this.core.clock.origin + event.monotonicNs / 1e6
      // The event is copied, since the transport and its other listeners have it too.
      this.log.emit(owner, 'network.phase', { ...event }, { at, ...DURING_EX })
    },
    {
      onEdge: (attempt: AttemptFacts, edge: Edge, owner: unknown): void => {
        if (this.follows(owner, attempt, edge[DETAILS]?.failedPhase)) this.log.edge(owner, attempt, edge)
      },
    },
  )
}
