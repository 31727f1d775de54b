import { type Clock, type Milliseconds, realClock } from '../../model/clock'
import { entryOf } from '../analysis/shared/statistics'
import { otlpSpans } from '../formats/export/otlp'
import type { EventTable } from '../recording/event-table'
import type { RecordingData } from '../recording/recording-data'
import type { InstructionRow } from '../recording/row'
import { EndingWatch } from './ending-watch'
import { type Outcome, postSpans } from './post-spans'
import type { ForwardingStatus, OtlpOptions } from './settings'

export interface ForwarderHost {
  /** The recording that this page writes, and the live one of another tab if it is following one. */
  sources(): { own: RecordingData; followed?: RecordingData }
  onChange(): void
  /** Called once for each outage, and once for each other kind of problem. */
  warn(message: string): void
  clock?: Clock
}

const INTERVAL: Milliseconds = 500
const MAX_QUEUED = 10_000
/** A batch ends with the instruction that fills it. */
const BATCH_SPANS = 256
const FIRST_BACKOFF: Milliseconds = 1_000
const MAX_BACKOFF: Milliseconds = 30_000
const PROBLEMS = {
  retrying: 'cannot take spans now, and will be tried again',
  refused: 'refused a batch of spans',
  partial: 'took only part of a batch',
}

/** Sends each instruction, soon after it ends, to an OTLP collector, one small batch at a time. */
export class Forwarder {
  private readonly clock: Clock
  private readonly stopped = new AbortController()
  /** By table, since clearing or reloading a recording replaces that. */
  private watches = new Map<EventTable, EndingWatch>()
  /** Spans are built only when their turn comes, so an outage costs little memory. */
  private readonly queue: { data: RecordingData; row: InstructionRow }[] = []
  private readonly counts = { sent: 0, dropped: 0, rejectedSpans: 0 }
  private readonly warned = new Set<string>()
  private inBatch = 0
  private retrying: ForwardingStatus['problem']
  private lastLoss: ForwardingStatus['problem']

  constructor(
    readonly options: OtlpOptions,
    private readonly host: ForwarderHost,
  ) {
    this.clock = host.clock ?? realClock
    this.collect(true)
    void this.repeat(() => this.collect(false))
    void this.repeat(() => this.drain())
  }

  get status(): ForwardingStatus {
    const problem = this.retrying ?? this.lastLoss
    return { url: this.options.url, ...this.counts, queued: this.queue.length + this.inBatch, problem }
  }

  stop(): void {
    this.stopped.abort()
  }

  private async repeat(step: () => unknown): Promise<void> {
    while (await this.sleep(INTERVAL)) await step()
  }

  private collect(isStarting: boolean): void {
    const { own, followed } = this.host.sources()
    const watches = new Map<EventTable, EndingWatch>()
    const before = this.queue.length
    for (const data of followed ? [own, followed] : [own]) {
      const watch = entryOf(this.watches, data.table, () => new EndingWatch(data, isStarting || data !== own))
      watches.set(data.table, watch)
      for (const row of watch.take()) this.queue.push({ data, row })
    }
    this.watches = watches
    if (this.queue.length === before) return
    this.counts.dropped += this.queue.splice(0, this.queue.length - MAX_QUEUED).length
    this.host.onChange()
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      const spans = this.nextBatch()
      for (let backoff = FIRST_BACKOFF; this.inBatch > 0; backoff = Math.min(2 * backoff, MAX_BACKOFF)) {
        const outcome = await postSpans(spans, this.options, this.stopped.signal)
        if (this.stopped.signal.aborted) return
        this.account(outcome)
        if (outcome.kind !== 'retrying') break
        // Spread, so that many browsers do not all come back at once.
        if (!(await this.sleep(outcome.retryAfter || backoff * (0.8 + 0.4 * Math.random())))) return
      }
    }
  }

  private nextBatch(): string[] {
    const spans: string[] = []
    let taken = 0
    for (; taken < this.queue.length && spans.length < BATCH_SPANS; taken++) {
      const { data, row } = this.queue[taken]
      if (data.row(row.id) === row) {
        for (const span of otlpSpans(data, row)) spans.push(span)
        this.inBatch++
      } else this.counts.dropped++
    }
    this.queue.splice(0, taken)
    return spans
  }

  private account(outcome: Outcome): void {
    const { counts } = this
    if (outcome.kind === 'retrying') this.retrying = this.report('retrying', outcome.detail)
    else {
      counts[outcome.kind === 'accepted' ? 'sent' : 'dropped'] += this.inBatch
      this.inBatch = 0
      this.retrying = undefined
      this.warned.delete('retrying')
      if (outcome.kind === 'refused') this.lastLoss = this.report('refused', outcome.detail)
      else if (outcome.rejectedSpans > 0 || outcome.detail) {
        counts.rejectedSpans += outcome.rejectedSpans
        this.lastLoss = this.report('partial', outcome.detail ?? `${outcome.rejectedSpans} spans rejected`)
      }
    }
    this.host.onChange()
  }

  private report(kind: keyof typeof PROBLEMS, detail: string): ForwardingStatus['problem'] {
    if (!this.warned.has(kind)) this.host.warn(`The OTLP collector ${PROBLEMS[kind]}: ${detail}`)
    this.warned.add(kind)
    return { kind, detail }
  }

  /** False once stopped. */
  private sleep(delay: Milliseconds): Promise<boolean> {
    const { signal } = this.stopped
    if (signal.aborted) return Promise.resolve(false)
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel()
        signal.removeEventListener('abort', wake)
        resolve(!signal.aborted)
      }
      const cancel = this.clock.after(delay, wake)
      signal.addEventListener('abort', wake)
    })
  }
}
