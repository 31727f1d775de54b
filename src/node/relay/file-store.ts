import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { packFrame, unpackFrame } from '../../logging/relay/wire'
import type { SegmentData } from '../../recording/segment/format'
import { readApart } from '../../logging/storage/read-apart'
import type { Manifest, ReadableStorage, Reading, SelectEntries } from '../../logging/storage/storage'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { PRIVATE_FILE, PRIVATE_FOLDER } from './project'

const VERSION = 1
const RECORD = 'recording.json'
/** The mark is an empty file, which a full disk still has room for. */
const BEHIND = 'behind'
/** An id or a key. It is a file's name, and safe as one on every system. */
export const NAME = /^[0-9a-z]{8,64}$/

/** A recording's folder holds this as JSON, and a frame for each segment. This is a stored format. */
export interface KeptRecord {
  manifest: Manifest
  secretDigest: string
  deviceKey: string
  /** By this machine's clock. */
  keptAt: EpochMilliseconds
  /** How far its writer's clock is ahead of this machine's. */
  clockAhead: Milliseconds
  /** The process that its page is connected to, while it is. */
  server: number | null
  /** Digests of the groups of findings that a terminal has shown. */
  printed: string[]
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

export const isLive = ({ server }: KeptRecord): boolean => server !== null && isRunning(server)

/** An event can take this long to come from a busy page. */
const DELIVERY: Milliseconds = 1_500

/** By its writer's clock: what had ended by then has come, so the rest was still in flight. */
export const heardUntil = ({ clockAhead }: KeptRecord): EpochMilliseconds =>
  Date.now() + clockAhead - DELIVERY

/** When its page was last there. It is by this machine's clock, which its own browsers share. */
export function openUntil(record: KeptRecord): EpochMilliseconds {
  const { updatedAt, watchedUntil, progress } = record.manifest
  if (isLive(record)) return Infinity
  return Math.max(updatedAt, (watchedUntil ?? -Infinity) + DELIVERY, progress?.at(-1)?.time ?? 0)
}

/**
 * A project's recordings as files, which several processes share. Segments are written first and the record last,
 * by a rename, so a kill at any moment leaves the recording as it was before or after.
 */
export class FileStore implements ReadableStorage {
  private readonly folder: string

  constructor(projectFolder: string) {
    this.folder = join(projectFolder, 'recordings')
  }

  ids(): string[] {
    return existsSync(this.folder) ? readdirSync(this.folder).filter((name) => NAME.test(name)) : []
  }

  records(): KeptRecord[] {
    return this.ids().flatMap((id) => this.record(id) ?? [])
  }

  /** Undefined too for one that is damaged, or from a newer release. */
  record(id: string): KeptRecord | undefined {
    try {
      const { version, ...record } = JSON.parse(
        readFileSync(this.pathOf(id, RECORD), 'utf8'),
      ) as KeptRecord & {
        version: number
      }
      const { segments, marks } = record.manifest
      const isWhole = record.manifest.id === id && Array.isArray(segments) && Array.isArray(marks)
      return version === VERSION && isWhole ? record : undefined
    } catch {
      return undefined
    }
  }

  /** When any of a recording's files was last written, which is known even if its record cannot be read. */
  writtenAt(id: string): EpochMilliseconds {
    try {
      const times = readdirSync(this.pathOf(id)).map((name) => statSync(this.pathOf(id, name)).mtimeMs)
      return times.reduce((latest, time) => Math.max(latest, time), -Infinity)
    } catch {
      return existsSync(this.pathOf(id)) ? Infinity : -Infinity
    }
  }

  segments(id: string, keys: string[]): [string, SegmentData][] {
    return keys.flatMap((key) => {
      try {
        return NAME.test(key) ? [...unpackFrame(readFileSync(this.pathOf(id, key))).segments] : []
      } catch {
        return []
      }
    })
  }

  async list(): Promise<Manifest[]> {
    return this.records().map(({ manifest }) => manifest)
  }

  read(id: string, select: SelectEntries): Promise<Reading | undefined> {
    return readApart(
      async () => this.record(id)?.manifest,
      async (entries) =>
        this.segments(
          id,
          entries.map(({ key }) => key),
        ),
      select,
    )
  }

  /** If it throws, the recording is as it was. */
  write(record: KeptRecord, segments: Iterable<[string, SegmentData]> = []): void {
    const { id } = record.manifest
    try {
      mkdirSync(this.pathOf(id), PRIVATE_FOLDER)
      for (const segment of segments)
        writeFileSync(this.pathOf(id, segment[0]), packFrame(null, [segment]), PRIVATE_FILE)
      const draft = this.pathOf(id, `${RECORD}.${process.pid}`)
      writeFileSync(draft, JSON.stringify({ version: VERSION, ...record }), PRIVATE_FILE)
      renameSync(draft, this.pathOf(id, RECORD))
    } catch (error) {
      this.sweep(id, this.record(id)?.manifest)
      throw error
    }
    this.sweep(id, record.manifest)
  }

  /** Its page has later events, which were refused. With no id: the last from this machine's browsers were. */
  isBehind(id: string | undefined): boolean {
    return existsSync(this.behindMark(id))
  }

  setBehind(id: string | undefined, isBehind: boolean): void {
    try {
      if (isBehind) closeSync(openSync(this.behindMark(id), 'w', PRIVATE_FILE.mode))
      else rmSync(this.behindMark(id), { force: true })
    } catch {
      // If the mark cannot be written, only the dev server's terminal and its dashboards tell of the loss.
    }
  }

  remove(id: string): void {
    // The record goes first, so that no reader finds it with half its segments.
    rmSync(this.pathOf(id, RECORD), { force: true })
    rmSync(this.pathOf(id), { recursive: true, force: true })
  }

  /** Leaves an empty file behind, so that a browser that still has the recording does not send it again. */
  removeForGood(id: string): void {
    this.remove(id)
    writeFileSync(this.deletedMark(id), '', PRIVATE_FILE)
  }

  deletedAt(id: string): EpochMilliseconds {
    return statSync(this.deletedMark(id), { throwIfNoEntry: false })?.mtimeMs ?? -Infinity
  }

  private deletedMark(id: string): string {
    return `${this.pathOf(id)}.deleted`
  }

  /** Removes merged segments, and whatever a failed or killed write has left. */
  private sweep(id: string, manifest: Manifest | undefined): void {
    if (!existsSync(this.pathOf(id))) return
    if (!manifest) return this.remove(id)
    const wanted = new Set([RECORD, BEHIND, ...manifest.segments.map(({ key }) => key)])
    for (const name of readdirSync(this.pathOf(id)))
      if (!wanted.has(name)) rmSync(this.pathOf(id, name), { force: true })
  }

  private behindMark(id: string | undefined): string {
    return id === undefined ? join(this.folder, BEHIND) : this.pathOf(id, BEHIND)
  }

  private pathOf(id: string, name = ''): string {
    if (!NAME.test(id)) throw new Error(`${JSON.stringify(id)} is no recording's id.`)
    return join(this.folder, id, name)
  }
}
