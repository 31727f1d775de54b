import type { ExportFormat, ImportOptions, ImportResult, RecordingInfo } from '../client/types'
import type { ExportSelection } from '../../formats/export/selected'
import { exportFile, importFile } from '../../formats'
import { type Job, startJob } from '../../model/job'
import { type Question, type QuestionName, questions } from '../questions'
import type { RecordingReader } from '../recording-api'
import { sendDeletions, type ServerCopy } from '../relay/deletions'
import type { RecordingData } from '../../recording/recording-data'
import type { Manifest } from '../storage/storage'
import { uniqueId } from '../../model/unique-id'
import { newManifest } from './ledger'
import { describe } from './library'
import { LoadedRecording, snapshotOf } from './loaded-recording'
import { packParcel } from './pack-parcel'
import type { Batch, Greeting, Parcel, Settings, Spill } from './protocol'
import { bytesIn, isLeftover } from './retention'
import { type Host, Session } from './session'
import {
  clearOpenRecording,
  nameAfterTitle,
  recoverSpills,
  removeRecording,
  renewRecording,
  updateRecording,
} from './upkeep'

/** What a page can ask of its worker. Calls take effect in the order in which they were made. */
export class LoggerService {
  /** Pending while the page's recording is claimed, loaded or exchanged, which holds back batches and calls alike. */
  private ready: Promise<Session>
  /** How many calls are holding `ready`. */
  private exchanges = 0
  private readonly session: Session
  private readonly jobs = new Map<number, AbortController>()

  constructor(host: Host, greeting: Greeting) {
    const session = (this.session = new Session(
      host,
      (id, next) => {
        if (id === session.own?.manifest.id) void this.create(next, {})
      },
      (id) => void this.remove(id).catch(() => undefined),
    ))
    this.ready = session.start(greeting).then(() => session)
  }

  async started(): Promise<void> {
    await this.ready
  }

  async receive(batch: Batch): Promise<void> {
    const session = await this.ready
    session.own.receive(batch)
    if (!session.follower.recording) session.changed()
  }

  async flush(): Promise<void> {
    const { own } = await this.ready
    await own.events.settled()
    await own.commit()
  }

  async configure(settings: Settings, watched: boolean): Promise<void> {
    const session = await this.ready
    session.watched = watched
    session.configure(settings)
    session.publish()
  }

  async noteHotUpdate(time: number): Promise<void> {
    ;(await this.ready).own.note({ freshSince: time })
  }

  async noteTitle(title: string): Promise<void> {
    return nameAfterTitle(await this.ready, title)
  }

  async read(method: keyof RecordingReader, args: unknown[]): Promise<Parcel> {
    const { opened, settings } = await this.loaded()
    const rules = method === 'exportData' ? (settings.redact ?? {}) : undefined
    return packParcel(opened.data, (reader) => Reflect.apply(reader[method], reader, args), rules)
  }

  ask(jobId: number, name: QuestionName, args: unknown): Promise<unknown> {
    return this.run(jobId, this.loaded(), (session, job) => {
      if (!Object.hasOwn(questions, name)) throw new Error(`There is no question "${name}".`)
      const question: Question = questions[name]
      const { data } = session.opened
      const read = async (id: string, step: Job): Promise<RecordingData> =>
        (await session.read(id, step)).data
      return data.withoutEviction(async () => question(data, args as never, job, read))
    })
  }

  exportFile(
    jobId: number,
    format: ExportFormat,
    selection: ExportSelection,
    language?: ImportOptions['language'],
  ): Promise<Blob> {
    return this.run(jobId, this.loaded(), ({ opened: { data, manifest }, settings }, job) => {
      const options = { redact: settings.redact, simulated: manifest.simulated, language }
      return data.withoutEviction(() => exportFile(data, format, selection, job, options))
    })
  }

  importFile(
    jobId: number,
    file: File,
    join: boolean,
    language?: ImportOptions['language'],
  ): Promise<ImportResult> {
    return this.run(jobId, join ? this.loaded() : this.ready, async (session, job) => {
      const { opened, settings, storage } = session
      const joinTo = join ? opened.data : undefined
      const { format, data, warnings, ...imported } = await importFile(file, {
        job,
        redact: settings.redact,
        joinTo,
        language,
      })
      await job.pause(1)
      const name = [join && opened.manifest.name, file.name || format].filter(Boolean).join(' + ')
      const simulated = imported.simulated || (join && opened.manifest.simulated)
      const { watchedUntil } = data.state
      const fields = { format, simulated, watchedUntil, wanted: true }
      const revision = snapshotOf(data, newManifest(uniqueId(), name, fields))
      await storage.save(revision.manifest.id, () => revision)
      Object.assign(data.state, { live: false, closed: true })
      session.follower.show(new LoadedRecording(revision.manifest, data))
      session.retention.check(true)
      return { id: revision.manifest.id, format, events: data.table.length, warnings }
    })
  }

  cancel(jobId: number): void {
    this.jobs.get(jobId)?.abort()
  }

  async list(): Promise<RecordingInfo[]> {
    const { own, shelf, storage, settings } = await this.ready
    if (settings.server) void sendDeletions(storage, settings.server)
    await own.commit()
    const stored = (await shelf.list()).filter(({ id }) => id !== own.manifest.id)
    const isLive = await shelf.liveness()
    const others = stored
      .filter((manifest) => isLive(manifest) || !isLeftover(manifest))
      .map((manifest) => describe(manifest, isLive(manifest), false))
    return [describe(own.manifest, true, true), ...others].sort((a, b) => b.updatedAt - a.updatedAt)
  }

  async usage(): Promise<{ bytes: number; limit: number }> {
    const session = await this.ready
    await session.own.commit()
    return { bytes: bytesIn(await session.storage.list()), limit: await session.byteLimit() }
  }

  open(jobId: number, id: string): Promise<RecordingInfo> {
    return this.run(jobId, this.ready, async (session, job) => {
      await session.open(id, job)
      return session.status().open
    })
  }

  create(id: string, fields: Partial<Manifest>): Promise<RecordingInfo> {
    return this.alone(async (session) => {
      await session.switchTo(id, { ...fields, wanted: true })
      session.follower.show(undefined)
      return session.status().open
    })
  }

  async renew(id: string): Promise<string> {
    return renewRecording(await this.ready, id)
  }

  async update(id: string, changes: Partial<Manifest>): Promise<void> {
    return updateRecording(await this.ready, id, changes)
  }

  remove(id: string): Promise<ServerCopy> {
    return this.alone((session) => removeRecording(session, id))
  }

  async clear(): Promise<void> {
    return clearOpenRecording(await this.ready)
  }

  async recover(spills: Spill[]): Promise<string[]> {
    return recoverSpills(await this.ready, spills)
  }

  private loaded(): Promise<Session> {
    if (this.exchanges === 0 && this.session.own?.events.isLoaded) return this.ready
    return this.alone(async (session) => {
      if (!session.follower.recording) await session.own.load()
      return session
    })
  }

  private alone<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const { ready } = this
    const result = ready.then(work)
    this.exchanges++
    this.ready = Promise.allSettled([result]).then(() => (this.exchanges--, ready))
    return result
  }

  private async run<Result>(
    id: number,
    turn: Promise<Session>,
    work: (session: Session, job: Job) => Promise<Result>,
  ): Promise<Result> {
    const controller = new AbortController()
    this.jobs.set(id, controller)
    try {
      const session = await turn
      const { signal } = controller
      signal.throwIfAborted()
      const onProgress = (fraction: number): void =>
        session.host.report({ report: 'progress', job: id, fraction })
      return await work(session, startJob({ signal, onProgress }))
    } finally {
      this.jobs.delete(id)
    }
  }
}
