import type { EpochMilliseconds } from '../../model/clock'
import { messageOf, statusOf } from '../../model/errors'
import { traceEventOf } from '../event-draft'
import type { EdgeListener } from '../network/trace-ring'
import type { EventLog } from '../event-log'
import type { AttemptFacts, Edge, EventSink } from '../sink'
import type { ObservedInstruction, ObservedPipeline } from './observed'
import type { TraceEvent } from '../../model/trace-event'
import type {
  NetworkError,
  TraceSubscription,
  Transport,
  TransportRequest,
  TransportResponse,
} from '../network/transport'

/** The ring is also drained before each response and every so many requests, so little must fit beside those. */
const TRACE_RING = 1 << 18
const REQUESTS_PER_DRAIN = 64
const DETAILS = 7

interface OpenRequest {
  sentAt: EpochMilliseconds
  /** The phase in which its last attempt was cut short. */
  failedPhase?: string
}

/** Weakly, or the page's recorder would keep alive every pipeline that ever sent a request. */
function drainBeforeFlush(sink: EventSink, observer: WeakRef<RequestObserver>): (() => void) | undefined {
  const undo = sink.beforeFlush?.(() => {
    const alive = observer.deref()
    if (alive) alive.catchUp()
    else undo?.()
  })
  return undo
}

/** Records a pipeline's requests and their phases. */
export class RequestObserver {
  private readonly open = new Map<ObservedInstruction, Map<string, OpenRequest>>()
  private trace: TraceSubscription | undefined
  /** Each adds the phases that Resource Timing tells of a request. */
  private readonly late: (() => void)[] = []
  private isClosing = false
  private requestsSent = 0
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
    const { requestId, method, url, headers, idempotent } = request
    if (transport && !this.trace) {
      this.trace = transport.subscribe(this.log.notebook ? this.listener : this.onPhase, {
        capacity: TRACE_RING,
      })
      this.stopDraining = drainBeforeFlush(this.sink, new WeakRef(this))
    }
    if (++this.requestsSent % REQUESTS_PER_DRAIN === 0) this.catchUp()
    const at = this.core.clock.now()
    this.open.set(instruction, (this.open.get(instruction) ?? new Map()).set(requestId, { sentAt: at }))
    this.log.emit(
      instruction,
      'network.request_sent',
      idempotent === undefined
        ? { method, url, headers, requestId }
        : { method, url, headers, requestId, idempotent },
      { at },
    )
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
    const payload = {
      status: response?.status ?? 200,
      latency: at - request.sentAt,
      size: response?.size,
      requestId,
    }
    this.log.emit(
      instruction,
      'network.response_received',
      response ? payload : { ...payload, inferred: true },
      { at },
    )
  }

  failed(instruction: ObservedInstruction, requestId: string, error: unknown): void {
    const status = statusOf(error)
    if (status) this.answered(instruction, requestId, { status })
    else this.cutShort(instruction, requestId, error)
  }

  /** Records the end of the requests that an abort has cut short, ahead of the instruction's own end. */
  aborted(instruction: ObservedInstruction): void {
    for (const requestId of this.open.get(instruction)?.keys() ?? []) {
      this.cutShort(instruction, requestId, instruction.fault?.error)
    }
  }

  /** Records the phases that wait in the ring. */
  catchUp(): void {
    this.trace?.flush()
  }

  close(): void {
    this.isClosing = true
    this.addLateEdges()
    this.trace?.close()
    this.stopDraining?.()
  }

  private cutShort(instruction: ObservedInstruction, requestId: string, error: unknown): void {
    const request = this.take(instruction, requestId)
    if (!request) return
    // By name, since the app may have its own copy of the class.
    const reported =
      error instanceof Error && error.name === 'NetworkError' ? (error as NetworkError).phase : undefined
    const phase = reported ?? request.failedPhase ?? 'unknown'
    this.log.emit(instruction, 'network.error', { phase, error: messageOf(error), requestId })
  }

  /** Records the request's phases first, so that they precede its end. */
  private take(instruction: ObservedInstruction, requestId: string): OpenRequest | undefined {
    this.catchUp()
    const requests = this.open.get(instruction)
    const request = requests?.get(requestId)
    if (requests?.delete(requestId) && requests.size === 0) this.open.delete(instruction)
    return request
  }

  /** Whether the edge is one to record. */
  private follows(
    owner: unknown,
    attempt: number,
    requestId: string,
    failedPhase: string | undefined,
  ): owner is ObservedInstruction {
    const instruction = owner as ObservedInstruction | undefined
    if (instruction?.core !== this.core) return false
    if (!this.isClosing && this.core.observer()?.requests !== this) return false
    if (attempt - 1 > instruction.context.retryCount) instruction.context.retryCount = attempt - 1
    const request = failedPhase && this.open.get(instruction)?.get(requestId)
    if (request) request.failedPhase = failedPhase
    return true
  }

  private readonly addLateEdges = (): void => {
    for (const addEdges of this.late.splice(0)) addEdges()
  }

  /** Our own transports call `onEdge`, and any other calls the function itself. */
  private readonly listener: EdgeListener = Object.assign(
    (event: TraceEvent, owner: unknown) => this.onPhase(event, owner),
    {
      defer: (addEdges: () => void): void => {
        if (this.late.push(addEdges) === 1 && !this.log.defer(this.addLateEdges)) this.addLateEdges()
      },
      onEdge: (attempt: AttemptFacts, edge: Edge, owner: unknown): void => {
        const { notebook } = this.log
        if (!notebook) return this.onPhase(traceEventOf(attempt, edge), owner)
        try {
          if (this.follows(owner, attempt.attempt, attempt.requestId, edge[DETAILS]?.failedPhase))
            notebook.edge(owner, attempt, edge)
        } catch {
          notebook.dropped++
        }
      },
    },
  )

  private readonly onPhase = (event: TraceEvent, instruction: unknown): void => {
    if (!this.follows(instruction, event.attempt, event.requestId, event.failedPhase)) return
    // A copy, since the transport and its other listeners have the event too.
    this.log.emit(
      instruction,
      'network.phase',
      { ...event },
      {
        at: this.core.clock.origin + event.monotonicNs / 1e6,
        pipelineStage: 'EX',
        instructionStatus: 'executing',
      },
    )
  }
}
