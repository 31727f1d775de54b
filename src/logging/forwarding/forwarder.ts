import { type Clock, type EpochMilliseconds, type Milliseconds, realClock } from '../../model/clock'
import { Backlog } from './backlog'
import type { Source } from './ending-watch'
import { type Outcome, postSpans } from './post-spans'
import type { ForwardingProgress, ForwardingStatus, OtlpOptions } from './settings'

export interface ForwarderHost {
  page: string
  sources(progress: ForwardingProgress): Promise<Map<string, Source | undefined>>
  /** Resolves once a reload would find it. */
  save(progress: ForwardingProgress): Promise<void>
  /** Called once for each outage, and once for each other kind of problem. */
  warn(message: string): void
  clock?: Clock
  timeout?: Milliseconds
}

export interface ForwarderStart {
  earlier: ForwardingProgress | undefined
  own: { id: string; begun: number; inFlight: string[] }
}

type Problem = NonNullable<ForwardingStatus['problem']>

const INTERVAL: Milliseconds = 500
const FIRST_BACKOFF: Milliseconds = 1_000
const MAX_BACKOFF: Milliseconds = 30_000
const FIRST_TIMEOUT: Milliseconds = 10_000
const MAX_TIMEOUT: Milliseconds = 90_000
const PROBLEMS: Record<Problem['kind'], string> = {
  retrying: 'cannot take spans now, and will be tried again',
  unanswered: 'gave no answer in time, and will be tried again, which may double spans',
  refused: 'refused a batch of spans',
  'not-a-collector': 'answered with a web page, so the address is probably wrong',
  partial: 'took only part of a batch',
}

export class Forwarder {
  private readonly clock: Clock
  private readonly stopped = new AbortController()
  private readonly backlog: Backlog
  private readonly since: EpochMilliseconds
  private readonly counts: Pick<ForwardingStatus, 'sent' | 'dropped' | 'rejectedSpans' | 'resent'>
  private readonly warned = new Set<string>()
  private timeout: Milliseconds
  private posting = 0
  private saved = ''
  private outage: Problem | undefined
  private lastLoss: Problem | undefined
  /** Aborted by new settings, which wait for neither a post nor a backoff of the old ones. */
  private attempt = new AbortController()
  /** The batch has been posted and had no answer. */
  private mayHaveArrived = false

  constructor(
    private options: OtlpOptions,
    private readonly host: ForwarderHost,
    { earlier, own }: ForwarderStart,
  ) {
    const resumed = earlier?.page ? earlier : undefined
    const { sent = 0, dropped = 0, rejectedSpans = 0, resent = 0 } = earlier?.status ?? {}
    this.counts = { sent, dropped, rejectedSpans, resent: resent + (resumed?.posting ?? 0) }
    const problem = resumed?.status.url === options.url ? resumed.status.problem : undefined
    if (problem?.kind !== 'retrying' && problem?.kind !== 'unanswered') this.lastLoss = problem
    this.clock = host.clock ?? realClock
    this.timeout = host.timeout ?? FIRST_TIMEOUT
    this.since = resumed?.since ?? Date.now()
    const cursors = resumed?.cursors ?? [[own.id, { last: null, pending: own.inFlight, begun: own.begun }]]
    this.backlog = new Backlog(this.since, cursors, (count) => (this.counts.dropped += count))
    void this.save()
    void this.repeat(() => this.collect())
    void this.repeat(() => this.drain())
  }

  get status(): ForwardingStatus {
    const problem = this.outage ?? this.lastLoss
    const unanswered = this.posting > 0 || this.mayHaveArrived ? this.backlog.batch.length : undefined
    return { url: this.options.url, ...this.counts, queued: this.backlog.size, unanswered, problem }
  }

  /** What is waiting goes to the new address, at once. */
  configure(options: OtlpOptions): void {
    if (JSON.stringify(options) === JSON.stringify(this.options)) return
    if (options.url !== this.options.url) this.mayHaveArrived = false
    else if (this.posting > 0) this.noteUnanswered()
    this.options = options
    this.timeout = this.host.timeout ?? FIRST_TIMEOUT
    this.outage = this.lastLoss = undefined
    this.warned.clear()
    this.attempt.abort()
    void this.save()
  }

  /** What is waiting counts as dropped, but for what may have arrived. */
  stop(): void {
    this.stopped.abort()
    this.counts.dropped -= this.status.unanswered ?? 0
    this.backlog.dropAll()
    void this.host.save({ ...this.progress, page: '' })
  }

  private get progress(): ForwardingProgress {
    const { status, since, posting, host, backlog } = this
    return { status, page: host.page, since, posting, cursors: backlog.cursors }
  }

  private async save(): Promise<void> {
    const { progress, saved } = this
    this.saved = JSON.stringify(progress)
    if (this.saved !== saved && !this.stopped.signal.aborted) await this.host.save(progress)
  }

  private async repeat(step: () => Promise<void>): Promise<void> {
    // A recording that cannot be read now is tried again in the next round.
    while (await this.sleep(INTERVAL)) await step().catch(() => undefined)
  }

  private async collect(): Promise<void> {
    const sources = await this.host.sources(this.progress)
    if (this.stopped.signal.aborted) return
    this.backlog.collect(sources)
    await this.save()
  }

  private async drain(): Promise<void> {
    const { backlog, stopped } = this
    while (backlog.ready > 0) {
      const spans = backlog.nextBatch()
      this.mayHaveArrived = false
      for (
        let backoff = FIRST_BACKOFF;
        backlog.batch.length > 0;
        backoff = this.attempt.signal.aborted ? FIRST_BACKOFF : Math.min(2 * backoff, MAX_BACKOFF)
      ) {
        const { signal } = (this.attempt = new AbortController())
        this.posting = backlog.batch.length
        await this.save()
        const outcome = await postSpans(
          spans,
          this.options,
          AbortSignal.any([stopped.signal, signal]),
          this.timeout,
        )
        if (stopped.signal.aborted) return
        if (signal.aborted && 'retryAfter' in outcome) continue
        if (outcome.kind === 'unanswered') {
          this.noteUnanswered()
          // The timeout grows, or a collector that is only slow would be sent the same spans for ever.
          this.timeout = Math.min(3 * this.timeout, MAX_TIMEOUT)
        }
        this.account(outcome)
        await this.save()
        if (!('retryAfter' in outcome)) break
        // The waits are spread, so that many browsers do not all come back at once.
        await this.sleep(outcome.retryAfter || backoff * (0.8 + 0.4 * Math.random()), signal)
      }
    }
    await this.save()
  }

  private noteUnanswered(): void {
    if (!this.mayHaveArrived) this.counts.resent += this.posting
    this.mayHaveArrived = true
  }

  private account(outcome: Outcome): void {
    const { counts, backlog } = this
    this.posting = 0
    if ('retryAfter' in outcome) return void (this.outage = this.report(outcome.kind, outcome.detail))
    counts[outcome.kind === 'accepted' ? 'sent' : 'dropped'] += backlog.batch.length
    backlog.batch = []
    this.outage = undefined
    for (const kind of ['retrying', 'unanswered']) this.warned.delete(kind)
    if (outcome.kind !== 'accepted') this.lastLoss = this.report(outcome.kind, outcome.detail)
    else if (outcome.rejectedSpans > 0 || outcome.detail) {
      counts.rejectedSpans += outcome.rejectedSpans
      this.lastLoss = this.report('partial', outcome.detail ?? `${outcome.rejectedSpans} spans rejected`)
    }
  }

  private report(kind: Problem['kind'], detail: string): Problem {
    if (!this.warned.has(kind)) this.host.warn(`The OTLP collector ${PROBLEMS[kind]}: ${detail}`)
    this.warned.add(kind)
    return { kind, detail }
  }

  /** False once stopped. */
  private sleep(delay: Milliseconds, wakeUp?: AbortSignal): Promise<boolean> {
    const signals = [this.stopped.signal, wakeUp]
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel()
        for (const signal of signals) signal?.removeEventListener('abort', wake)
        resolve(!this.stopped.signal.aborted)
      }
      const cancel = this.clock.after(delay, wake)
      for (const signal of signals) signal?.addEventListener('abort', wake)
      if (signals.some((signal) => signal?.aborted)) wake()
    })
  }
}
