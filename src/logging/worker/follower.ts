import { type Job, startJob } from '../../model/job'
import type { LoadedRecording } from './loaded-recording'
import type { Shelf } from './shelf'

/** A tab that closes announces nothing, and the dev server announces nothing at all. */
const LOCAL_INTERVAL_MS = 1_000
const SERVER_INTERVAL_MS = 300

/** Holds the open recording, unless that is the page's own, and keeps it up to date. */
export class Follower {
  recording: LoadedRecording | undefined
  deleted: string | undefined

  private timer: ReturnType<typeof setTimeout> | undefined
  private following: Promise<void> = Promise.resolve()
  private isQueued = false
  private openings = 0

  constructor(
    private readonly shelf: Shelf,
    private readonly hooks: { onShown(): void; onChanged(): void },
  ) {}

  async open(id: string, job: Job): Promise<void> {
    const opening = ++this.openings
    if (id === this.recording?.manifest.id) return this.follow()
    const recording = await this.shelf.load(id, job)
    if (opening === this.openings) this.show(recording)
  }

  show(recording: LoadedRecording | undefined): void {
    this.openings++
    this.recording = recording
    this.followLater()
    this.hooks.onShown()
  }

  follow(): Promise<void> {
    if (this.isQueued) return this.following
    this.isQueued = true
    return (this.following = this.following.then(async () => {
      this.isQueued = false
      // What is in memory stays readable while its storage is not.
      if (this.recording) await this.catchUp(this.recording).catch(() => undefined)
      this.followLater()
    }))
  }

  private async catchUp(recording: LoadedRecording): Promise<void> {
    const summary = (): string => JSON.stringify([recording.manifest, recording.data.state.live])
    const before = summary()
    const exists = await this.shelf.catchUp(recording, startJob())
    if (recording !== this.recording) return
    if (!exists) {
      this.deleted = recording.manifest.name
      this.show(undefined)
    } else if (summary() !== before) this.hooks.onChanged()
  }

  private followLater(): void {
    clearTimeout(this.timer)
    if (!this.recording) return
    const { live } = this.recording.data.state
    const { device } = this.recording.manifest
    if (live || device)
      this.timer = setTimeout(
        () => void this.follow(),
        live && device ? SERVER_INTERVAL_MS : LOCAL_INTERVAL_MS,
      )
  }
}
