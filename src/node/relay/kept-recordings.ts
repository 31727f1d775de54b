import type { RecordingInfo } from '../../logging/client/types'
import { startJob } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import { describe } from '../../logging/worker/library'
import { LoadedRecording } from '../../logging/worker/loaded-recording'
import type { EpochMilliseconds } from '../../model/clock'
import { THIS_MACHINE } from './device'
import { FileStore, heardUntil, isLive } from './file-store'
import { type Project, projectAt } from './project'

const MAX_NAMED = 5
const BEHIND = "The dev server had no room for the app's latest events, so they cannot be checked."

export interface KeptInfo extends RecordingInfo {
  /** It is from one of this machine's own browsers. */
  isLocal: boolean
}

export interface KeptRecording {
  info: KeptInfo
  data: RecordingData
  /** When its app last loaded, or took a hot update. */
  freshSince: EpochMilliseconds
  /** Says so if the server had no room for its latest events. */
  shortfall: string | undefined
}

/** Reads what the dev server has kept for a project, whether or not it still runs. */
export class KeptRecordings {
  readonly project: Project
  private readonly store: FileStore
  private last: LoadedRecording | undefined
  private queue: Promise<unknown> = Promise.resolve()

  /** The project is the one that `folder` is in. */
  constructor(folder: string) {
    this.project = projectAt(folder)
    this.store = new FileStore(this.project.folder)
  }

  /** The most recently written first. */
  list(): KeptInfo[] {
    return this.store
      .records()
      .map((record) => ({
        ...describe(record.manifest, isLive(record), false),
        isLocal: record.deviceKey === THIS_MACHINE,
      }))
      .sort((a, b) => b.updatedAt - a.updatedAt)
  }

  /** With no id, the latest from this machine's own browsers. Opening it again reads only what is new. */
  open(id?: string): Promise<KeptRecording> {
    const opened = this.queue.then(() => this.load(this.choose(id), id === undefined))
    this.queue = opened.catch(() => undefined)
    return opened
  }

  private choose(id: string | undefined): KeptInfo {
    const all = this.list()
    const chosen = all.find((each) => (id === undefined ? each.isLocal && each.events > 0 : each.id === id))
    if (chosen) return chosen
    const named = all.filter(({ events }) => events > 0).slice(0, MAX_NAMED)
    const others = named.map((each) => `${each.id} (${each.device})`).join('; ')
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

  private async load(info: KeptInfo, asLatest: boolean): Promise<KeptRecording> {
    const { store, last } = this
    const record = store.record(info.id)
    const isBehind = store.isBehind(info.id)
    const now = isBehind ? info.updatedAt : record && heardUntil(record)
    const isCurrent = last?.manifest.id === info.id && (await last.catchUp(store, startJob()))
    const recording = (this.last = isCurrent ? last : await LoadedRecording.load(store, info.id, startJob()))
    if (!recording || now === undefined) throw new Error(`The recording ${info.id} has just been deleted.`)
    const { data, manifest } = recording
    Object.assign(data.state, { live: info.live, closed: !info.live, wallClock: () => now })
    return {
      info,
      data,
      freshSince: manifest.freshSince ?? manifest.createdAt,
      shortfall: isBehind || (asLatest && store.isBehind(undefined)) ? BEHIND : undefined,
    }
  }
}
