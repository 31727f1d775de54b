import type { Milliseconds } from '../../model/clock'
import type { NetworkPhase, Terminal, TraceEvent } from '../../model/trace-event'

export interface TransportRequest {
  requestId: string
  method: string
  url: string
  headers: Record<string, string>
  body?: unknown
  /** Whether it is safe to send twice. By default, what HTTP says of the method. */
  idempotent?: boolean
  signal?: AbortSignal
  /** Handed to trace listeners with each event of this request, however late. */
  owner?: unknown
}

/** Any HTTP status is a response. */
export interface TransportResponse {
  status: number
  /** Decoded: JSON as a value, anything else as text. */
  body: unknown
  /** In bytes, where known. */
  size?: number
  diagnostics?: NetworkEngineExecutionDiagnostics
}

export interface NetworkEngineExecutionDiagnostics {
  attempt: number
  terminal: Terminal
  phases: Partial<Record<NetworkPhase, { firstStartNs?: number; lastEndNs?: number; count: number }>>
  duration: Milliseconds
  protocol?: string
  reusedConnection?: boolean
  connectionAttempts: number
}

/** The request ended without a usable response. */
export class NetworkError extends Error {
  override readonly name = 'NetworkError'

  constructor(
    message: string,
    readonly phase: string,
    readonly diagnostics?: NetworkEngineExecutionDiagnostics,
    options?: ErrorOptions,
  ) {
    super(message, options)
  }
}

export type TraceListener = (event: TraceEvent, owner: unknown) => void

export interface TraceSubscription {
  /** Events that left the ring before they were delivered. */
  readonly droppedCount: number
  /** Delivers what waits, now. */
  flush(): void
  close(): void
}

export interface Transport {
  /** Rejects with a `NetworkError`, or with the signal's reason once it aborts. */
  send(request: TransportRequest): Promise<TransportResponse>
  /** `capacity` is the size of the ring, 1,024 by default. */
  subscribe(listener: TraceListener, options?: { capacity?: number }): TraceSubscription
}
