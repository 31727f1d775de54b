import { type Remote, wrap } from 'comlink'
import { messageOf } from '../../model/errors'
import { ownTimeout } from '../../model/own-timeout'
import { failure } from '../../model/failures'
import type { Greeting, PageBatch, WorkerReport } from '../worker/protocol'
import type { Delivery, SignOfLife } from '../worker/serve'
import type { LoggerService } from '../worker/service'

export interface ConnectionOwner {
  spawn(): Promise<Worker>
  greeting(): Greeting
  unconfirmed(): readonly PageBatch[]
  offset(): number
  onReport(report: WorkerReport): void
  onFailure(error: Error): void
}

interface Call {
  send(service: Remote<LoggerService>): void
  reject(error: Error): void
  /** How many more workers may die under it. */
  lives: number
  /** How many events the page had when it was made. */
  offset: number
}

const LARGE_BYTES = 65_536
const MAX_FAILED_STARTS = 4
/** Pings left unanswered before a worker counts as dead, where no Web Lock can tell. */
const MAX_SILENT_SECONDS = 8
const MAX_STARTING_SECONDS = 30

/** Keeps a worker running. When one dies, the next is sent the unconfirmed batches and the unanswered calls. */
export class Connection {
  private link: { worker: Worker; service: Remote<LoggerService>; ended: AbortController } | undefined
  private readonly calls = new Set<Call>()
  private failure: Error | undefined
  private failedStarts = 0
  private starts = 0

  constructor(private readonly owner: ConnectionOwner) {}

  send(batch: PageBatch): void {
    const { segment } = batch
    if (!segment || segment.buffer.byteLength < LARGE_BYTES)
      return this.link?.worker.postMessage({ batch } satisfies Delivery)
    // The outbox keeps the original. Transferring a copy copies once, where posting the original would copy twice.
    const buffer = segment.buffer.slice(0)
    this.link?.worker.postMessage(
      { batch: { ...batch, segment: { ...segment, buffer } } } satisfies Delivery,
      [buffer],
    )
  }

  /** `lives` is 1 for a call that must not be made twice. */
  call<Result>(invoke: (service: Remote<LoggerService>) => Promise<Result>, lives = 3): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure)
      const send = (service: Remote<LoggerService>): void => {
        void invoke(service)
          .finally(() => this.calls.delete(call))
          .then(resolve, reject)
      }
      const call: Call = { send, reject, lives, offset: this.owner.offset() }
      this.calls.add(call)
      if (this.link) send(this.link.service)
    })
  }

  /** A call whose answer nobody waits for. A worker that has failed is reported elsewhere. */
  tell(invoke: (service: Remote<LoggerService>) => Promise<unknown>): void {
    this.call(invoke).catch(() => undefined)
  }

  start(): void {
    this.stop()
    if (this.failure) return
    const start = this.starts
    this.owner
      .spawn()
      .then((worker) => (start === this.starts ? this.greet(worker) : worker.terminate()))
      .catch((error: unknown) => this.fail(messageOf(error)))
  }

  /** Calls wait for the next `start`. */
  stop(): void {
    this.starts++
    this.link?.ended.abort()
    this.link?.worker.terminate()
    this.link = undefined
  }

  private greet(worker: Worker): void {
    const service = wrap<LoggerService>(worker)
    const ended = new AbortController()
    this.link = { worker, service, ended }
    this.watch(worker, ended.signal)
    worker.postMessage({ greeting: this.owner.greeting() } satisfies Delivery)
    // Batches and calls are sent again in their first order, so that a call sees the events before it and none after
    // it.
    const batches = [...this.owner.unconfirmed()]
    for (const call of this.calls) {
      while (batches.length > 0 && batches[0].offset < call.offset) this.send(batches.shift() as PageBatch)
      call.send(service)
    }
    for (const batch of batches) this.send(batch)
  }

  private watch(worker: Worker, signal: AbortSignal): void {
    let state: 'starting' | 'pinged' | 'locked' = 'starting'
    let silentSeconds = 0
    const died = (cause: string): void => {
      if (!signal.aborted) this.restart(cause)
    }
    let pings: ReturnType<typeof setTimeout>
    const ping = (): void => {
      pings = ownTimeout(ping, 1000)
      if (++silentSeconds > (state === 'starting' ? MAX_STARTING_SECONDS : MAX_SILENT_SECONDS)) {
        if (state === 'starting') this.fail(failure('neverAnswered'))
        else died(failure('stoppedAnswering'))
      } else if (state === 'pinged') worker.postMessage({ ping: true } satisfies Delivery)
    }
    pings = ownTimeout(ping, 1000)
    signal.addEventListener('abort', () => clearTimeout(pings))

    const onMessage = ({ data }: MessageEvent<WorkerReport | SignOfLife | object>): void => {
      silentSeconds = 0
      if (!('report' in data)) return
      if (data.report === 'stored') this.failedStarts = 0
      if (data.report !== 'alive') return this.owner.onReport(data)
      if (state !== 'starting') return
      state = data.lock ? 'locked' : 'pinged'
      if (!data.lock) return
      clearTimeout(pings)
      // The worker holds this lock while it lives, so we get it the moment that the worker is gone.
      navigator.locks
        .request(data.lock, { signal }, () => died(failure('keepsStopping')))
        .catch(() => undefined)
    }
    const onError = (event: ErrorEvent): void => {
      // Without this, the error would reach the watched app's own error handlers.
      event.preventDefault()
      died(event.message || failure('scriptNotLoaded'))
    }
    worker.addEventListener('message', onMessage, { signal })
    worker.addEventListener('error', onError, { signal })
  }

  private restart(cause: string): void {
    if (++this.failedStarts >= MAX_FAILED_STARTS) return this.fail(cause)
    for (const call of this.calls) {
      if (--call.lives > 0 || this.failedStarts > 1) continue
      this.calls.delete(call)
      call.reject(new Error(failure('workerStopped')))
    }
    this.start()
  }

  private fail(cause: string): void {
    this.stop()
    this.failure = new Error(failure('workerFailed', { cause }))
    for (const call of this.calls) call.reject(this.failure)
    this.calls.clear()
    this.owner.onFailure(this.failure)
  }
}
