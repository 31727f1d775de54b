import { setTimeout as sleep } from 'node:timers/promises'
import { doubtInEnglish } from '../../checks/finding'
import type { Doubt } from '../../checks/verdict'
import type { RecordingInfo } from '../../logging/client/types'
import { hasArrived, markLostEnds } from '../../logging/relay/lost-ends'
import { startJob } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import { describe } from '../../logging/worker/library'
import { LoadedRecording } from '../../logging/worker/loaded-recording'
import type { EpochMilliseconds } from '../../model/clock'
import { THIS_MACHINE } from './device'
import { FileStore, heardUntil, isLive, type KeptRecord, openUntil } from './file-store'
import { type Project, projectAt } from './project'

const MAX_NAMED = 5
const MAX_WAIT_MS = 5_000
const POLL_MS = 50

/** Which other tabs are read with the latest: all that were open with it, or those since its last change. */
export type Beside = 'ever' | 'since-change'

export interface KeptInfo extends RecordingInfo {
  /** It is from one of this machine's own browsers. */
  isLocal: boolean
}

export interface KeptRecording {
  info: KeptInfo
  data: RecordingData
  /** When its app last loaded, or took a hot update. */
  freshSince: EpochMilliseconds
}

export interface KeptReading {
  /** The one that was asked for comes first. */
  recordings: KeptRecording[]
  /** These tell of events and recordings that belong with them, but could not be read. */
  doubts: Doubt[]
}

const freshSinceOf = ({ manifest }: KeptRecord): EpochMilliseconds =>
  manifest.freshSince ?? manifest.createdAt
const isLocal = ({ deviceKey }: KeptRecord): boolean => deviceKey === THIS_MACHINE
const latestFirst = (a: KeptRecord, b: KeptRecord): number => b.manifest.updatedAt - a.manifest.updatedAt
const infoOf = (record: KeptRecord): KeptInfo => {
  return { ...describe(record.manifest, isLive(record), false), isLocal: isLocal(record) }
}
/** A page whose first events have not come must not be passed over for an older one. */
const isBegun = ({ manifest }: KeptRecord): boolean =>
  manifest.segments.length + manifest.marks.length > 0 ||
  (manifest.progress ?? []).some(({ events }) => events > 0)

export class KeptRecordings {
  readonly project: Project
  private readonly store: FileStore
  /** Those that were read last time. */
  private loaded = new Map<string, LoadedRecording>()
  private queue: Promise<unknown> = Promise.resolve()

  constructor(folder: string) {
    this.project = projectAt(folder)
    this.store = new FileStore(this.project.folder)
  }

  list(): KeptInfo[] {
    return this.store.records().sort(latestFirst).map(infoOf)
  }

  /** Whether or not it can be read. */
  has(id: string): boolean {
    return this.store.ids().includes(id)
  }

  /** With no id, the latest from this machine's own browsers. Opening it again reads only what is new. */
  open(id?: string, beside?: Beside): Promise<KeptReading> {
    const opened = this.queue.then(() => this.read(id, beside))
    this.queue = opened.catch(() => undefined)
    return opened
  }

  private async read(id: string | undefined, beside: Beside | undefined): Promise<KeptReading> {
    const { store } = this
    const all = store.records().sort(latestFirst)
    const unreadable = store.ids().filter((name) => !all.some(({ manifest }) => manifest.id === name))
    const first = this.choose(id, all, unreadable)
    const from = beside === 'since-change' ? freshSinceOf(first) : first.manifest.createdAt
    const isBeside = (other: KeptRecord): boolean =>
      other !== first && isLocal(other) && openUntil(other) > from && isBegun(other)
    const records = [first, ...(id === undefined && beside ? all.filter(isBeside) : [])]

    const doubts = (await Promise.all(records.map((record) => this.awaitEvents(record)))).flat()
    if (id === undefined) {
      if (doubts.length === 0 && store.isBehind(undefined)) doubts.push({ reason: 'noRoom' })
      // One that was written since then may be the latest, or may have been open beside it.
      for (const recording of unreadable)
        if (store.writtenAt(recording) > from) doubts.push({ reason: 'unopened', recording })
    }
    const earlier = this.loaded
    this.loaded = new Map()
    const recordings: KeptRecording[] = []
    for (const record of records)
      recordings.push(
        await this.load(store.record(record.manifest.id) ?? record, earlier.get(record.manifest.id)),
      )
    return { recordings, doubts }
  }

  /** Waits for the events that an open page has had so far. Gives a doubt if they do not come. */
  private async awaitEvents({ manifest: { id, progress } }: KeptRecord): Promise<Doubt[]> {
    const awaited = progress?.at(-1)
    for (let waited = 0; waited < MAX_WAIT_MS; waited += POLL_MS) {
      if (this.store.isBehind(id)) return [{ reason: 'noRoom', recording: id }]
      const record = this.store.record(id)
      // A page takes its word back if a batch turns out empty.
      const latest = record?.manifest.progress?.find(({ page }) => page === awaited?.page)
      if (!record || !awaited || !latest || !isLive(record)) return []
      if ([awaited, latest].some((page) => hasArrived(page, record.manifest))) return []
      await sleep(POLL_MS)
    }
    return [{ reason: 'behind', recording: id }]
  }

  private choose(id: string | undefined, all: KeptRecord[], unreadable: string[]): KeptRecord {
    const chosen = all.find((each) =>
      id === undefined ? isLocal(each) && isBegun(each) : each.manifest.id === id,
    )
    if (chosen) return chosen
    const recording = unreadable.find((name) => id === undefined || name === id)
    if (recording) throw new Error(doubtInEnglish({ reason: 'unopened', recording }))
    const named = all.filter(isBegun).slice(0, MAX_NAMED)
    const others = named.map(({ manifest }) => `${manifest.id} (${manifest.device})`).join('; ')
    const { root } = this.project
    if (named.length === 0)
      throw new Error(
        `The dev server has kept no recording for ${root}. Start it with the frontcpu() plugin, and use the app.`,
      )
    const missing = id === undefined ? "from this machine's browsers" : `with the id ${JSON.stringify(id)}`
    throw new Error(
      `The dev server has kept no recording ${missing} for ${root}. These can be read by id: ${others}.`,
    )
  }

  private async load(record: KeptRecord, earlier: LoadedRecording | undefined): Promise<KeptRecording> {
    const { store } = this
    const info = infoOf(record)
    const now = store.isBehind(info.id) ? info.updatedAt : heardUntil(record)
    const isCurrent = await earlier?.catchUp(store, startJob())
    const recording = isCurrent ? earlier : await LoadedRecording.load(store, info.id, startJob())
    if (!recording) throw new Error(`The recording ${info.id} has just been deleted.`)
    this.loaded.set(info.id, recording)
    const { data, manifest } = recording
    Object.assign(data.state, { live: info.live, closed: !info.live, wallClock: () => now })
    markLostEnds(data, manifest, manifest.progress ?? [])
    return { info, data, freshSince: freshSinceOf(record) }
  }
}
