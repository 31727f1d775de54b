import LoggerWorker from '../worker/logger-worker?worker'

/** The one place that knows how the worker is bundled. `url` is a copy of its script that the app serves. */
export function spawnWorker(url?: string | URL): Worker {
  const options = { name: 'frontcpu' }
  return url === undefined ? new LoggerWorker(options) : new Worker(url, { ...options, type: 'module' })
}
