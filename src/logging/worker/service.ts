import type {
  ExportFormat,
  ExportSelection,
  ImportOptions,
  ImportResult,
  RecordingInfo,
} from '../client/types'
import { exportFile, importFile } from '../formats'
import { type Job, startJob } from '../job'
import { type Question, type QuestionName, questions, type ReadRecording } from '../questions'
import type { RecordingReader } from '../recording-api'
import { RecordingData } from '../recording/recording-data'
import type { Manifest } from '../storage/storage'
import { uniqueId } from '../unique-id'
import { newManifest } from './ledger'
import { describe, noSuchRecording, recoverSpill } from './library'
import { LoadedRecording, snapshotOf } from './loaded-recording'
import { packParcel } from './pack-parcel'
import type { Batch, Greeting, Parcel, Spill, WorkerSettings } from './protocol'
import { bytesIn, isLeftover } from './retention'
import { type Host, Session } from './session'

/** What a page can ask of its worker. Calls take effect in the order in which they were made. */
export class LoggerService {
  /** Pending while the page's recording is loaded or exchanged, which holds back batches and calls alike. */
  private ready: Promise<Session>
  private readonly jobs = new Map<number, AbortController>()

  constructor(host: Host, greeting: Greeting) {
    const session = new Session(host)
    this.ready = session.start(greeting).then(() => session)
  }

  async started(): Promise<void> {
    await this.ready
  }

  async receive(batch: Batch): Promise<void> {
    const session = await this.ready
    session.own.receive(batch)
    if (!session.other) session.changed()
  }

  async flush(): Promise<void> {
    await (await this.ready).own.commit()
  }

  async configure(settings: WorkerSettings, watched: boolean): Promise<void> {
    const session = await this.ready
    session.watched = watched
    session.configure(settings)
    session.publish()
  }

  async read(method: keyof RecordingReader, args: unknown[]): Promise<Parcel> {
    const { data } = (await this.ready).opened
    return packParcel(data, (reader) => Reflect.apply(reader[method], reader, args))
  }

  ask(jobId: number, name: QuestionName, args: unknown): Promise<unknown> {
    return this.run(jobId, (session, job) => {
      if (!Object.hasOwn(questions, name)) throw new Error(`There is no question "${name}".`)
      const question: Question = questions[name]
      const { data } = session.opened
      const read: ReadRecording = async (id, step) => (await session.read(id, step)).data
      return data.withoutEviction(async () => question(data, args as never, job, read))
    })
  }

  exportFile(jobId: number, format: ExportFormat, selection: ExportSelection): Promise<Blob> {
    return this.run(jobId, ({ opened: { data } }, job) =>
      data.withoutEviction(() => exportFile(data, format, selection, job)),
    )
  }

  importFile(
    jobId: number,
    file: File,
    join: boolean,
    language?: ImportOptions['language'],
  ): Promise<ImportResult> {
    return this.run(jobId, async (session, job) => {
      const { opened, settings, storage } = session
      const joinTo = join ? opened.data : undefined
      const { format, data, warnings } = await importFile(file, {
        job,
        redact: settings.redact,
        joinTo,
        language,
      })
      await job.pause(1)
      const name = [join && opened.manifest.name, file.name || format].filter(Boolean).join(' + ')
      const simulated = join && opened.manifest.simulated
      const revision = snapshotOf(data, newManifest(uniqueId(), name, { format, simulated, wanted: true }))
      await storage.save(revision.manifest.id, () => revision)
      Object.assign(data.state, { live: false, closed: true })
      session.show(new LoadedRecording(revision.manifest, data))
      session.retention.check(true)
      return { id: revision.manifest.id, format, events: data.table.length, warnings }
    })
  }

  cancel(jobId: number): void {
    this.jobs.get(jobId)?.abort()
  }

  async list(): Promise<RecordingInfo[]> {
    const { own, storage, host } = await this.ready
    await own.commit()
    const stored = (await storage.list()).filter(({ id }) => id !== own.manifest.id)
    const live = await host.presence.live()
    const others = stored
      .filter((manifest) => live.has(manifest.id) || !isLeftover(manifest))
      .map((manifest) => describe(manifest, live.has(manifest.id), false))
    return [describe(own.manifest, true, true), ...others].sort((a, b) => b.updatedAt - a.updatedAt)
  }

  async usage(): Promise<{ bytes: number; limit: number }> {
    const session = await this.ready
    await session.own.commit()
    return { bytes: bytesIn(await session.storage.list()), limit: await session.byteLimit() }
  }

  open(jobId: number, id: string): Promise<RecordingInfo> {
    return this.run(jobId, async (session, job) => {
      await session.open(id, job)
      return session.status().open
    })
  }

  create(id: string, fields: Partial<Manifest>): Promise<RecordingInfo> {
    return this.alone(async (session) => {
      await session.switchTo(id, { ...fields, wanted: true })
      session.show(undefined)
      return session.status().open
    })
  }

  async update(id: string, changes: Partial<Manifest>): Promise<void> {
    const session = await this.ready
    const wanted = changes.name !== undefined || changes.pinned === true
    const stored = await session.storage.change(
      id,
      (current) => current && { manifest: { ...current, ...changes, wanted: wanted || current.wanted } },
    )
    if (!stored) throw noSuchRecording(id)
    await this.announce(session, id)
  }

  remove(id: string): Promise<void> {
    return this.alone(async (session) => {
      if (id === session.own.manifest.id) await session.switchTo(uniqueId(), {})
      else await refuseIfLive(session, id, 'deleted')
      await session.storage.change(id, () => 'delete')
      await this.announce(session, id)
    })
  }

  /** Empties the open recording. */
  async clear(): Promise<void> {
    const session = await this.ready
    const { id } = session.opened.manifest
    if (session.other) {
      await refuseIfLive(session, id, 'cleared')
      const empty = new RecordingData()
      await session.storage.change(
        id,
        (current) => current && snapshotOf(empty, { ...current, history: uniqueId() }),
      )
    } else {
      session.own.clear()
      await session.own.commit()
    }
    await this.announce(session, id)
  }

  /** Returns the pages whose spills are stored and can go. */
  async recover(spills: Spill[]): Promise<string[]> {
    const session = await this.ready
    const done: string[] = []
    for (const spill of spills) {
      const { recording, id } = spill.page
      if (recording === session.own.manifest.id) {
        session.own.recover(spill)
        await session.own.commit()
      } else if (!(await recoverSpill(session.storage, session.host.presence, spill).catch(() => false)))
        continue
      done.push(id)
      await session.refresh(recording)
    }
    return done
  }

  private async announce(session: Session, id: string): Promise<void> {
    session.host.presence.announce(id)
    await session.refresh(id)
    session.publish()
  }

  private alone<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    const { ready } = this
    const result = ready.then(work)
    this.ready = Promise.allSettled([result]).then(() => ready)
    return result
  }

  private async run<Result>(
    id: number,
    work: (session: Session, job: Job) => Promise<Result>,
  ): Promise<Result> {
    const controller = new AbortController()
    this.jobs.set(id, controller)
    try {
      const session = await this.ready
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

async function refuseIfLive({ host }: Session, id: string, action: string): Promise<void> {
  if ((await host.presence.live()).has(id)) {
    throw new Error(`Another tab is writing this recording, so it cannot be ${action}. Close that tab first.`)
  }
}
