import type { Remote } from 'comlink'
import { failure } from '../../model/failures'
import type { Answer } from '../questions'
import type { RecordingReader } from '../recording-api'
import { encodeEvents } from '../../recording/segment/event-encoder'
import { uniqueId } from '../../model/unique-id'
import type { LoggerService } from '../worker/service'
import {
  type ConsoleApi,
  type Debugger,
  DEBUGGER_READS,
  type Logger,
  LOGGER_READS,
  methodsOf,
} from './logger-api'
import { openParcel } from './open-parcel'
import type { Recorder } from './recorder'
import type { JobOptions, LoggerClient, Recordings } from './types'

type Service = Remote<LoggerService>

export function createClient(recorder: Recorder): LoggerClient & ConsoleApi {
  const { collector, connection, outbox } = recorder
  let lastJob = 0

  /** Batches and calls share one port, so the worker has all that was emitted before it answers. */
  function call<Result>(invoke: (service: Service) => Promise<Result>, lives?: number): Promise<Result> {
    collector.flush()
    return connection.call(invoke, lives)
  }

  async function run<Result>(
    invoke: (service: Service, job: number) => Promise<Result>,
    { signal, onProgress }: JobOptions = {},
    lives?: number,
  ): Promise<Result> {
    signal?.throwIfAborted()
    const job = ++lastJob
    const cancel = (): void => connection.tell((service) => service.cancel(job))
    signal?.addEventListener('abort', cancel)
    if (onProgress) recorder.progress.set(job, onProgress)
    try {
      return await call((service) => invoke(service, job), lives)
    } catch (error) {
      signal?.throwIfAborted()
      throw error
    } finally {
      signal?.removeEventListener('abort', cancel)
      recorder.progress.delete(job)
    }
  }

  const flush = (): Promise<void> => call((service) => service.flush(), Infinity)
  async function read(method: string, args: unknown[]): Promise<unknown> {
    return openParcel(await call((service) => service.read(method as keyof RecordingReader, args)))
  }

  const exportFile: LoggerClient['exportFile'] = (format, selection = {}, options) =>
    run((service, job) => service.exportFile(job, format, selection, options?.language), options)

  const recordings: Recordings = {
    async list() {
      await recorder.recoverSpills()
      return call((service) => service.list())
    },
    async open(id, options) {
      await recorder.recoverSpills()
      return run((service, job) => service.open(job, id), options)
    },
    async create(name, { simulated = false } = {}) {
      const fields = { ...(name !== undefined && { name: checkedName(name) }), simulated }
      const id = uniqueId()
      return call((service) => service.create(id, fields))
    },
    async remove(id) {
      await recorder.recoverSpills()
      return call((service) => service.remove(id))
    },
    async update(id, { name, pinned, simulated }) {
      const changes = {
        ...(name !== undefined && { name: checkedName(name) }),
        ...(pinned !== undefined && { pinned: Boolean(pinned) }),
        ...(simulated !== undefined && { simulated: Boolean(simulated) }),
      }
      return call((service) => service.update(id, changes))
    },
    async import(file, options) {
      if (!(file instanceof Blob)) throw new TypeError('Expected a File to import.')
      const { join = false, language } = options ?? {}
      return run((service, job) => service.importFile(job, file, join, language), options, 1)
    },
    usage: () => call((service) => service.usage()),
  }

  const logger: Logger = {
    ...methodsOf<Logger>(LOGGER_READS, read),
    async ingestBatch(events) {
      const segments = encodeEvents(events, { redact: recorder.settings.redact })
      collector.flush()
      for (const segment of segments) outbox.sendAwaited(segment)
      await flush()
    },
    clear: () => call((service) => service.clear()),
    flush,
    exportFile: (format, query) => exportFile(format, { query }),
  }

  const ready = connection.call((service) => service.started(), Infinity).then(() => recorder.recoverSpills())
  // The failure is reported once on the console, and must not become the app's unhandled rejection.
  ready.catch(() => undefined)

  return {
    ready,
    collector,
    logger,
    debugger: methodsOf<Debugger>(DEBUGGER_READS, read),
    recordings,
    flush,
    backPressure: () => outbox.room(),
    ask: (name, args, options) =>
      run((service, job) => service.ask(job, name, args), options) as Promise<Answer<typeof name>>,
    exportFile,
    forward(otlp) {
      collector.flush()
      recorder.configure({ otlp, forwardsAll: true })
    },
    renew: (id) => call((service) => service.renew(id), 1),
    useServer: (server) => recorder.configure({ server }),
    subscribe: (listener) => recorder.subscribe(listener),
  }
}

function checkedName(name: unknown): string {
  if (typeof name !== 'string' || name.trim() === '') throw new TypeError(failure('nameNeeded'))
  return name
}
