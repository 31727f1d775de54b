import { Worker } from 'node:worker_threads'
import { createBirpc } from 'birpc'
import { messageOf } from '../../model/errors'
import { packageFile } from '../server/package-files'
import type { Keeper, KeeperEvents } from './keeper'
import type { Project } from './project'

const SILENCE_MS = 60_000

/** The keeper, across a thread. */
export type KeeperLink = {
  [Name in keyof Keeper]: (...args: Parameters<Keeper[Name]>) => Promise<ReturnType<Keeper[Name]>>
} & { close(): Promise<void> }

/** `onStopped` is called if the thread dies or hangs, after which the link is of no use. */
export type StartKeeper = (events: KeeperEvents, onStopped: (cause: string) => void) => KeeperLink

export function keeperThread(project: Project): StartKeeper {
  return (events, onStopped) => {
    // With no `execArgv`, since a loader or an inspector of the dev server's is none of its business.
    const worker = new Worker(packageFile('dist/lib/node/relay/relay-thread.js'), {
      workerData: project,
      execArgv: [],
    })
    const stop = async (cause?: string): Promise<void> => {
      if (rpc.$closed) return
      rpc.$close()
      if (cause) onStopped(cause)
      await worker.terminate()
    }
    const rpc = createBirpc<Keeper, KeeperEvents>(events, {
      post: (message) => worker.postMessage(message),
      on: (listener) => worker.on('message', listener),
      timeout: SILENCE_MS,
      onTimeoutError: () => void stop('it stopped answering'),
    })
    worker.on('error', (error) => void stop(messageOf(error)))
    worker.unref()
    const { put, disconnect, list, manifest, segments, remove } = rpc
    return { put, disconnect, list, manifest, segments, remove, close: stop }
  }
}
