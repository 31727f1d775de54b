import Dexie, { type Table, type Transaction } from 'dexie'
import { messageOf } from '../../model/errors'
import { failure } from '../../model/failures'
import type { SegmentData } from '../../recording/segment/format'
import {
  type Edit,
  entriesNotIn,
  type Manifest,
  type Reading,
  type SegmentEntry,
  type Storage,
  StorageError,
} from './storage'

export const DATABASE_NAME = 'frontcpu'
/**
 * Raise it with any change of what is stored, so that earlier releases leave the database alone, and keep the
 * fixture of each version. Segments of an earlier format are upgraded as they are read.
 */
const DATABASE_VERSION = 2
/** Dexie multiplies its versions by ten. */
const NATIVE_VERSION = DATABASE_VERSION * 10

const OPEN_SECONDS = 4
const TURN_SECONDS = 10

interface Database extends Dexie {
  recordings: Table<Manifest, string>
  segments: Table<SegmentData & { recording: string; key: string }, [string, string]>
}

export class DexieStorage implements Storage {
  onClosed: (() => void) | undefined

  private connection: Promise<Database> | undefined

  list(): Promise<Manifest[]> {
    return this.transact('r', async (db, started) =>
      started(await db.recordings.toArray()).filter(isManifest),
    )
  }

  read(id: string, select: (manifest: Manifest) => SegmentEntry[]): Promise<Reading | undefined> {
    return this.transact('r', async (db, started) => {
      const manifest = started(await db.recordings.get(id))
      if (!isManifest(manifest)) return undefined
      const keys = select(manifest).map(({ key }) => key)
      // Segments are read one by one, so that a value whose file is gone costs only itself.
      const found = await Promise.all(keys.map((key) => db.segments.get([id, key]).catch(() => undefined)))
      return { manifest, segments: new Map(keys.map((key, index) => [key, found[index]])) }
    })
  }

  change(id: string, edit: Edit): Promise<Manifest | undefined> {
    return this.transact('rw', async (db, started) => {
      const stored = started(await db.recordings.get(id))
      const current = isManifest(stored) ? stored : undefined
      const revision = edit(current)
      if (!revision) return current
      if (revision === 'delete') {
        await db.segments.where(':id').between([id], [id, []]).delete()
        await db.recordings.delete(id)
        return undefined
      }
      const { manifest, segments } = revision
      const added = entriesNotIn(manifest, current).flatMap(({ key }) => {
        const segment = segments?.get(key)
        return segment ? { recording: id, key, buffer: segment.buffer, text: segment.text } : []
      })
      await Promise.all([
        db.segments.bulkDelete(entriesNotIn(current, manifest).map(({ key }) => [id, key])),
        ...added.map((segment) => db.segments.put(segment)),
        db.recordings.put(manifest),
      ])
      return manifest
    })
  }

  /** `work` passes its first result through `started`: from then on it is slow at worst, not blocked. */
  private async transact<Result>(
    mode: 'r' | 'rw',
    work: (db: Database, started: <Value>(value: Value) => Value) => Promise<Result>,
    mayRetry = true,
  ): Promise<Result> {
    const db = await this.connect()
    let transaction: Transaction | undefined
    const wait = patience(TURN_SECONDS)
    const started = <Value>(value: Value): Value => {
      wait.end()
      return value
    }
    try {
      return await Promise.race([
        db.transaction(mode, db.recordings, db.segments, (own) => {
          transaction = own
          return work(db, started)
        }),
        wait.exhausted,
      ])
    } catch (error) {
      const fault = classify(error)
      if (fault.kind === 'blocked') transaction?.abort()
      if (fault.kind !== 'unavailable') throw fault
      // The browser closes connections without a word, as when site data is cleared.
      db.close()
      if (mayRetry) return await this.transact(mode, work, false)
      throw fault
    } finally {
      wait.end()
    }
  }

  private connect(): Promise<Database> {
    if (this.connection) return this.connection
    const forget = (): void => {
      if (this.connection === connection) this.connection = undefined
    }
    const wait = patience(OPEN_SECONDS)
    const opening = openDatabase(forget, () => this.onClosed?.()).finally(wait.end)
    // While a blocked request stays queued, later calls fail at once instead of waiting again.
    const connection = (this.connection = Promise.race([opening, wait.exhausted]))
    opening.then((db) => connection.catch(() => db.close()), forget)
    return connection
  }
}

async function openDatabase(onClose: () => void, onTakenAway: () => void): Promise<Database> {
  try {
    // The version is checked first, because Dexie would open a newer database and add the tables that it misses.
    if ((await storedVersion()) > NATIVE_VERSION) {
      throw new StorageError('newer-database', failure('newerDatabase'))
    }
    const db = new Dexie(DATABASE_NAME, { autoOpen: false, cache: 'disabled', indexedDB, IDBKeyRange })
    db.version(DATABASE_VERSION).stores({ recordings: 'id', segments: '[recording+key]' })
    // Without this, each write would wake the live queries of an app that uses Dexie too.
    db.unuse({ stack: 'dbcore', name: 'Observability' })
    db.on('versionchange', () => {
      db.close()
      onTakenAway()
      return false
    })
    db.on('close', onClose)
    await db.open()
    // Fired only when the browser closes it, not when we do.
    db.backendDB().addEventListener('close', onTakenAway)
    return db as Database
  } catch (error) {
    throw classify(error)
  }
}

function storedVersion(): Promise<number> {
  return new Promise((resolve, reject) => {
    if (!globalThis.indexedDB) throw new StorageError('unavailable', failure('noIndexedDb'))
    const request = indexedDB.open(DATABASE_NAME)
    request.onupgradeneeded = () => {
      resolve(0)
      request.transaction?.abort()
    }
    request.onsuccess = () => {
      resolve(request.result.version)
      request.result.close()
    }
    request.onerror = (event) => {
      event.preventDefault()
      reject(request.error)
    }
  })
}

/** Counts ticks rather than time, so that sleep or a busy thread does not use it up. */
function patience(seconds: number): { exhausted: Promise<never>; end: () => void } {
  let timer: ReturnType<typeof setInterval>
  const exhausted = new Promise<never>((_, reject) => {
    timer = setInterval(() => {
      if (--seconds === 0) reject(new StorageError('blocked', failure('databaseHeld')))
    }, 1000)
  })
  return { exhausted, end: () => clearInterval(timer) }
}

function classify(error: unknown): StorageError {
  if (error instanceof StorageError) return error
  const cause = messageOf(error)
  return isQuotaError(error)
    ? new StorageError('quota', failure('storageFull', { cause }))
    : new StorageError('unavailable', failure('storageRefused', { cause }))
}

function isQuotaError(error: unknown, depth = 0): boolean {
  if (typeof error !== 'object' || error === null || depth > 4) return false
  const { name, message, inner, cause } = error as Record<string, unknown>
  return /quota/i.test(`${name} ${message}`) || isQuotaError(inner ?? cause, depth + 1)
}

function isManifest(value: Partial<Manifest> | undefined): value is Manifest {
  return (
    typeof value?.name === 'string' &&
    [value.segments, value.marks, value.received].every((list) => Array.isArray(list) && list.every(Boolean))
  )
}
