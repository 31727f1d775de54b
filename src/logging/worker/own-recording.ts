import type { RecordingData } from '../../recording/recording-data'
import type { FallbackStorage } from '../storage/fallback-storage'
import { lastChangeOf, type Manifest, type Reading, StorageError } from '../storage/storage'
import { uniqueId } from '../../model/unique-id'
import { instructionsBegunIn, Ledger, newManifest } from './ledger'
import { OwnEvents, tailOf } from './own-events'
import type { Batch, PageLoad, Spill } from './protocol'

/** With the collector's delay, this leaves half of the promised second to a slow disk. */
const COMMIT_DELAY_MS = 200

export interface WriterHooks {
  onStored(offset: number): void
  onDisplaced(): void
}

type Notes = Pick<Manifest, 'begun' | 'freshSince' | 'prunedRecordings' | 'forwarding' | 'relay'>

/** The recording that this page writes: events are stored a moment after they arrive. */
export class OwnRecording {
  manifest: Manifest
  readonly events: OwnEvents

  private readonly ledger: Ledger
  private notes: Notes = {}
  private history: string
  private timer: ReturnType<typeof setTimeout> | undefined
  private running: Promise<void> = Promise.resolve()
  private waiting: Promise<void> | undefined
  private unsaved = true

  private constructor(
    private readonly storage: FallbackStorage,
    readonly page: PageLoad,
    private readonly hooks: WriterHooks,
    reading: Reading,
  ) {
    const manifest = (this.manifest = reading.manifest)
    this.events = new OwnEvents(reading)
    this.ledger = new Ledger(manifest.received, this.data.state)
    this.history = manifest.history
    this.adopt(manifest)
    this.note({ freshSince: Math.max(manifest.freshSince ?? 0, page.startedAt) })
  }

  /** Takes over the page's recording, or begins it. From then on no earlier page can write to it. */
  static async claim(
    storage: FallbackStorage,
    page: PageLoad,
    hooks: WriterHooks,
    fields?: Partial<Manifest>,
  ): Promise<OwnRecording> {
    const stored = await storage
      .change(page.recording, (current) => current && { manifest: { ...current, writer: page.id } })
      .catch((error: unknown) => error instanceof StorageError && error.kind === 'quota')
      .then((found) => (found ? storage.read(page.recording, tailOf) : undefined))
      .catch(() => undefined)
    const manifest =
      stored?.manifest ?? newManifest(page.recording, page.title, { ...fields, writer: page.id })
    return new OwnRecording(storage, page, hooks, stored ?? { manifest, segments: new Map() })
  }

  /** Without its events until `load` has resolved. */
  get data(): RecordingData {
    return this.events.data
  }

  get offset(): number {
    return this.ledger.offsetOf(this.page)
  }

  async load(): Promise<void> {
    const { events } = this
    if (events.isLoaded) return
    const { evicted } = this.data.state
    await events.load(this.storage, this.page.recording)
    if (events.hasHoles || this.data.state.evicted !== evicted) this.changed()
  }

  receive(batch: Batch, page = this.page): void {
    const segment = this.ledger.admit(page, batch)
    if (segment) this.events.append(segment)
    this.note({ begun: (this.manifest.begun ?? 0) + (segment ? instructionsBegunIn(segment) : 0) })
    // Whole instructions are evicted, and only the fold knows which events make one.
    const { prunable, maxEvents } = this.data.state
    if (prunable && !this.events.isLoaded && this.events.count > maxEvents) this.load().catch(() => undefined)
  }

  recover({ page, batches }: Spill): void {
    for (const batch of batches) this.receive(batch, page)
  }

  async evict(events: number): Promise<void> {
    await this.load()
    this.data.evict(events)
    this.changed()
  }

  clear(): void {
    this.events.clear()
    this.history = uniqueId()
    this.note({ prunedRecordings: 0 })
  }

  note(notes: Notes): void {
    Object.assign(this.notes, notes)
    this.manifest = { ...this.manifest, ...notes }
    this.data.state.freshSince = lastChangeOf(this.manifest)
    this.changed()
  }

  adopt({ name, pinned, simulated, wanted }: Manifest): void {
    this.manifest = { ...this.manifest, name, pinned, simulated, wanted }
    this.data.state.prunable = !pinned
  }

  /** Stores it soon, also if nothing has arrived. */
  changed(): void {
    this.unsaved = true
    this.timer ??= setTimeout(() => void this.commit(), COMMIT_DELAY_MS)
  }

  commit(): Promise<void> {
    return (this.waiting ??= this.running.then(() => {
      this.waiting = undefined
      const stored = this.store()
      this.running = stored.catch(() => undefined)
      return stored
    }))
  }

  private async store(): Promise<void> {
    clearTimeout(this.timer)
    this.timer = undefined
    if (!this.unsaved) return
    const { page, ledger, events } = this
    let offset = 0
    const stored = await this.storage.save(page.recording, (current = this.manifest) => {
      if (!this.mayReplace(current)) return undefined
      if (events.hasHoles) [this.history, events.hasHoles] = [uniqueId(), false]
      this.unsaved = false
      offset = this.offset
      const written = { writer: page.id, history: this.history, received: ledger.received }
      return events.revision({ ...current, ...this.notes, ...written, updatedAt: Date.now() })
    })
    if (!stored || !this.mayReplace(stored)) return this.hooks.onDisplaced()
    this.manifest = { ...stored, ...this.notes }
    this.adopt(stored)
    this.hooks.onStored(offset)
  }

  /** The stored recording must stay if another page has claimed it, or if it could not be read and was begun again. */
  private mayReplace({ writer, createdAt, updatedAt }: Manifest): boolean {
    const known = this.manifest
    // On a full disk the claim itself is not stored, and the earlier page still stands as the writer.
    const isAsLoaded = writer === known.writer && updatedAt === known.updatedAt
    return createdAt === known.createdAt && (writer === this.page.id || isAsLoaded)
  }
}
