import { MessageChannel, Worker } from 'node:worker_threads'
import { expose, wrap } from 'comlink'
import nodeEndpoint from 'comlink/dist/esm/node-adapter'
import { messageOf } from '../../model/errors'
import { packageFile } from '../server/package-files'
import type { Keeper, KeeperEvents } from './keeper'
import type { Project } from './project'

const SILENCE_MS = 60_000

export type KeeperLink = {
  [Name in keyof Keeper]: (...args: Parameters<Keeper[Name]>) => Promise<ReturnType<Keeper[Name]>>
} & { close(): Promise<void> }

/** `onStopped` is called if the thread dies or hangs, after which the link is of no use. */
export type StartKeeper = (events: KeeperEvents, onStopped: (cause: string) => void) => KeeperLink

export function keeperThread(project: Project): StartKeeper {
  return (events, onStopped) => {
    const { port1, port2: eventPort } = new MessageChannel()
    expose(events, nodeEndpoint(port1))
    // The thread gets no `execArgv`, since the dev server's loaders and inspector are not meant for it.
    const worker = new Worker(packageFile('dist/lib/node/relay/relay-thread.js'), {
      workerData: { project, eventPort },
      transferList: [eventPort],
      execArgv: [],
    })
    const keeper = wrap<Keeper>(nodeEndpoint(worker)) as Omit<KeeperLink, 'close'>
    const waiting = new Set<(error: Error) => void>()
    let stopped: Error | undefined
    const stop = async (cause?: string): Promise<void> => {
      if (stopped) return
      stopped = new Error('The thread that keeps recordings has stopped.')
      for (const reject of waiting) reject(stopped)
      if (cause) onStopped(cause)
      await worker.terminate()
    }
    /** A call to a thread that has died would never be answered. */
    const watched =
      <Args extends unknown[], Result>(call: (...args: Args) => Promise<Result>) =>
      (...args: Args): Promise<Result> =>
        new Promise((resolve, reject) => {
          if (stopped) return reject(stopped)
          const timer = setTimeout(() => void stop('it stopped answering'), SILENCE_MS).unref()
          waiting.add(reject)
          call(...args)
            .then(resolve, reject)
            .finally(() => (clearTimeout(timer), waiting.delete(reject)))
        })
    worker.on('error', (error) => void stop(messageOf(error)))
    worker.unref()
    port1.unref()
    return {
      put: watched(keeper.put),
      tail: watched(keeper.tail),
      disconnect: watched(keeper.disconnect),
      list: watched(keeper.list),
      manifest: watched(keeper.manifest),
      segments: watched(keeper.segments),
      remove: watched(keeper.remove),
      close: stop,
    }
  }
}
