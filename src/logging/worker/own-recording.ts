import { startJob } from '../job'
import { RecordingData } from '../recording/recording-data'
import type { FallbackStorage } from '../storage/fallback-storage'
import { type Manifest, StorageError } from '../storage/storage'
import { uniqueId } from '../unique-id'
import { Ledger, newManifest } from './ledger'
import { LoadedRecording, snapshotOf } from './loaded-recording'
import type { Batch, Page, Spill } from './protocol'

/** With the collector's 50 ms, this leaves most of the promised second to a slow disk. */
const COMMIT_DELAY_MS = 200

export interface WriterHooks {
  onStored(offset: number): void
  onDisplaced(): void
}

/** The recording that this page writes: events are folded on arrival and stored a moment later. */
export class OwnRecording {
  private readonly ledger: Ledger
  private history: string
  private timer: ReturnType<typeof setTimeout> | undefined
  private running: Promise<void> = Promise.resolve()
  private waiting: Promise<void> | undefined
  private unsaved = true

  private constructor(
    private readonly storage: FallbackStorage,
    readonly page: Page,
    private readonly hooks: WriterHooks,
    public manifest: Manifest,
    readonly data: RecordingData,
  ) {
    this.ledger = new Ledger(manifest.received, data.state)
    this.history = manifest.history
    Object.assign(data.state, { live: true, closed: false })
    this.adopt(manifest)
  }

  /** Takes over the page's recording, or begins it. From then on no earlier page can write to it. */
  static async claim(
    storage: FallbackStorage,
    page: Page,
    hooks: WriterHooks,
    fields?: Partial<Manifest>,
  ): Promise<OwnRecording> {
    const loaded = await storage
      .change(page.recording, (current) => current && { manifest: { ...current, writer: page.id } })
      .catch((error: unknown) => error instanceof StorageError && error.kind === 'quota')
      .then((found) => (found ? LoadedRecording.load(storage, page.recording, startJob()) : undefined))
      .catch(() => undefined)
    const manifest =
      loaded?.manifest ?? newManifest(page.recording, page.title, { ...fields, writer: page.id })
    const own = new OwnRecording(storage, page, hooks, manifest, loaded?.data ?? new RecordingData())
    if (loaded?.isDamaged) own.history = uniqueId()
    return own
  }

  /** How many of the page's events have arrived. */
  get offset(): number {
    return this.ledger.offsetOf(this.page)
  }

  receive(batch: Batch, page = this.page): void {
    const segment = this.ledger.admit(page, batch)
    if (segment) this.data.append(segment)
    this.changed()
  }

  recover({ page, batches }: Spill): void {
    for (const batch of batches) this.receive(batch, page)
  }

  evict(events: number): void {
    this.data.evict(events)
    this.changed()
  }

  clear(): void {
    this.data.clear()
    this.history = uniqueId()
    this.changed()
  }

  /** Takes in the name and the pin, which any tab may change. */
  adopt({ name, pinned, simulated, wanted }: Manifest): void {
    this.manifest = { ...this.manifest, name, pinned, simulated, wanted }
    this.data.state.prunable = !pinned
  }

  /** Resolves once all that has arrived is stored. */
  commit(): Promise<void> {
    return (this.waiting ??= this.running.then(() => {
      this.waiting = undefined
      const stored = this.store()
      this.running = stored.catch(() => undefined)
      return stored
    }))
  }

  private changed(): void {
    this.unsaved = true
    this.timer ??= setTimeout(() => void this.commit(), COMMIT_DELAY_MS)
  }

  private async store(): Promise<void> {
    clearTimeout(this.timer)
    this.timer = undefined
    if (!this.unsaved) return
    const { page, ledger } = this
    let offset = 0
    const stored = await this.storage.save(page.recording, (current = this.manifest) => {
      if (!this.mayReplace(current)) return undefined
      this.unsaved = false
      offset = this.offset
      const written = {
        writer: page.id,
        history: this.history,
        received: ledger.received,
        updatedAt: Date.now(),
      }
      return snapshotOf(this.data, { ...current, ...written })
    })
    if (!stored || !this.mayReplace(stored)) return this.hooks.onDisplaced()
    this.manifest = stored
    this.adopt(stored)
    this.hooks.onStored(offset)
  }

  /** Not if another page has claimed it, nor if it could not be loaded and was begun again. */
  private mayReplace({ writer, createdAt, updatedAt }: Manifest): boolean {
    const known = this.manifest
    // On a full disk the claim itself is not stored, and the earlier page still stands as the writer.
    const isAsLoaded = writer === known.writer && updatedAt === known.updatedAt
    return createdAt === known.createdAt && (writer === this.page.id || isAsLoaded)
  }
}
