import { checkRecording, type Finding } from '../../checks/finding'
import { startJob } from '../../model/job'
import type { ReadableStorage } from '../../logging/storage/storage'
import { LoadedRecording } from '../../logging/worker/loaded-recording'
import type { EpochMilliseconds } from '../../model/clock'

const AFTER_CHANGE_MS = 100
/** An instruction becomes stuck by time alone. */
const WHILE_QUIET_MS = 3_000
/** After a check the thread rests this many times as long, which leaves the processor to the dev server. */
const REST_FACTOR = 9
/** A page that reloads finds its history still loaded. */
const LINGER_MS = 20_000

export interface WatchHooks {
  now(): EpochMilliseconds
  onFindings(findings: Finding[]): void
  onError(error: unknown): void
  onEnd(): void
}

/** Runs the checks on one recording while its page is connected. */
export class FindingWatch {
  private recording: LoadedRecording | undefined
  private isLive = true
  private isOutdated = false
  private isChecking = false
  private restUntil = 0
  private dueAt = Infinity
  private timer: ReturnType<typeof setTimeout> | undefined

  constructor(
    private readonly storage: ReadableStorage,
    private readonly id: string,
    private readonly hooks: WatchHooks,
  ) {}

  changed(isLive: boolean): void {
    this.isLive = isLive
    this.isOutdated = true
    if (!this.isChecking) this.after(AFTER_CHANGE_MS)
  }

  private after(delay: number): void {
    const dueAt = Math.max(performance.now() + delay, this.restUntil)
    if (dueAt >= this.dueAt) return
    this.dueAt = dueAt
    clearTimeout(this.timer)
    const next = (): void => (this.isLive || this.isOutdated ? void this.check() : this.hooks.onEnd())
    this.timer = setTimeout(next, dueAt - performance.now()).unref()
  }

  private async check(): Promise<void> {
    Object.assign(this, { isChecking: true, isOutdated: false, dueAt: Infinity })
    try {
      const job = startJob()
      const now = this.hooks.now()
      const isFirst = !this.recording
      this.recording ??= await LoadedRecording.load(this.storage, this.id, job)
      const started = performance.now()
      if (this.recording && (await this.recording.catchUp(this.storage, job))) {
        const { data } = this.recording
        Object.assign(data.state, { live: this.isLive, closed: !this.isLive, wallClock: () => now })
        this.hooks.onFindings((await checkRecording({ data }, job)).findings)
      }
      // The first check reads all history, and the next will not.
      if (!isFirst)
        this.restUntil =
          performance.now() + Math.min(WHILE_QUIET_MS, (performance.now() - started) * REST_FACTOR)
    } catch (error) {
      this.recording = undefined
      this.restUntil = performance.now() + LINGER_MS
      this.hooks.onError(error)
    }
    this.isChecking = false
    this.after(this.isOutdated ? AFTER_CHANGE_MS : this.isLive ? WHILE_QUIET_MS : LINGER_MS)
  }
}
