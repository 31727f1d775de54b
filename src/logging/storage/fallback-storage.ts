import { MemoryStorage } from './memory-storage'
import {
  type Edit,
  type Manifest,
  type Reading,
  type SelectEntries,
  type Storage,
  StorageError,
} from './storage'

const RETRY_MS = 3_000

export interface FallbackHooks {
  /** Frees some space, more drastically on the second attempt. */
  makeRoom(attempt: 1 | 2): Promise<void>
  onTrouble(): void
}

/** The disk while it works. What it refuses is kept in memory, and moved to it once it works again. */
export class FallbackStorage implements Storage {
  trouble: StorageError | undefined

  private readonly memory = new MemoryStorage()
  private retry: ReturnType<typeof setTimeout> | undefined

  constructor(
    private readonly disk: Storage,
    private readonly hooks: FallbackHooks,
  ) {}

  isInMemory(id: string): boolean {
    return this.memory.recordings.has(id)
  }

  async list(): Promise<Manifest[]> {
    const stored = await this.disk.list().catch(() => [])
    return [...stored.filter(({ id }) => !this.isInMemory(id)), ...(await this.memory.list())]
  }

  async read(id: string, select: SelectEntries): Promise<Reading | undefined> {
    const held = this.isInMemory(id) ? await this.memory.read(id) : undefined
    if (!held) return this.disk.read(id, select)
    // History that its writer never loaded is still on the disk alone.
    const earlier = select(held.manifest).filter(({ key }) => !held.segments.has(key))
    const stored = earlier.length > 0 ? await this.disk.read(id, () => earlier) : undefined
    return { manifest: held.manifest, segments: new Map([...held.segments, ...(stored?.segments ?? [])]) }
  }

  async change(id: string, edit: Edit): Promise<Manifest | undefined> {
    if (!this.isInMemory(id)) return this.disk.change(id, edit)
    const manifest = await this.memory.change(id, edit)
    if (!manifest) await this.disk.change(id, () => 'delete').catch(() => undefined)
    return manifest
  }

  /** A `change` that cannot fail. Its edit must bring every segment that is not on the disk. */
  async save(id: string, edit: Edit): Promise<Manifest | undefined> {
    for (const attempt of [1, 2, undefined] as const) {
      try {
        return await this.change(id, edit)
      } catch (error) {
        if (!(error instanceof StorageError)) throw error
        if (error.kind !== 'quota' || !attempt) {
          this.trouble = error
          break
        }
        await this.hooks.makeRoom(attempt).catch(() => undefined)
      }
    }
    const manifest = await this.memory.change(id, edit)
    this.hooks.onTrouble()
    this.retryLater()
    return manifest
  }

  private retryLater(): void {
    this.retry ??= setTimeout(async () => {
      for (const id of [...this.memory.recordings.keys()]) await this.moveToDisk(id).catch(() => undefined)
      this.retry = undefined
      if (this.memory.recordings.size > 0) return this.retryLater()
      this.trouble = undefined
      this.hooks.onTrouble()
    }, RETRY_MS)
  }

  private async moveToDisk(id: string): Promise<void> {
    const { recordings } = this.memory
    // A live recording may grow during the move; each round has less to catch up.
    for (let round = 0; round < 5; round++) {
      const held = recordings.get(id)
      if (!held) return
      // What is on disk from another page was never loaded, and must not be replaced.
      const stored = await this.disk.change(id, (current) =>
        current && current.createdAt !== held.manifest.createdAt ? undefined : held,
      )
      if (stored !== held.manifest) return
      if (recordings.get(id) === held) recordings.delete(id)
    }
  }
}
