/**
 * The one place that knows how the worker is bundled. `url` is a copy of its script that the app serves. The
 * library carries the script as text, which a page that has such a copy never loads.
 */
export async function spawnWorker(url?: string | URL): Promise<Worker> {
  if (typeof Worker !== 'function')
    throw new Error('there are no Web Workers here. In Node, use `Recording`.')
  const options = { name: 'frontcpu' }
  if (url !== undefined) return new Worker(url, { ...options, type: 'module' })
  const { default: LoggerWorker } = await import('../worker/logger-worker?worker')
  return new LoggerWorker(options)
}
