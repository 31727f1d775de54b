interface TrustedTypes {
  createPolicy(name: string, rules: UrlPolicy): UrlPolicy
}

interface UrlPolicy {
  createScriptURL(url: string): string
}

const POLICY = 'frontcpu'
let policy: UrlPolicy | undefined

/** A page that requires Trusted Types starts a worker only from a URL that a policy has passed. */
function workerAt(url: string, options: WorkerOptions): Worker {
  const { trustedTypes } = globalThis as { trustedTypes?: TrustedTypes }
  try {
    policy ??= trustedTypes?.createPolicy(POLICY, { createScriptURL: (own) => own })
  } catch {
    // The page allows only other names, which matters only if it requires Trusted Types too.
  }
  try {
    return new Worker(policy?.createScriptURL(url) ?? url, options)
  } catch (cause) {
    if (policy || !trustedTypes || !(cause instanceof TypeError)) throw cause
    throw new Error(`add "${POLICY}" to trusted-types in the page's Content Security Policy.`, { cause })
  }
}

/**
 * The one place that knows how the worker is bundled. `url` is a copy of its script that the app serves. The
 * library carries the script as text, which a page that has such a copy never loads.
 */
export async function spawnWorker(url?: string | URL): Promise<Worker> {
  if (typeof Worker !== 'function')
    throw new Error('there are no Web Workers here. In Node, use `Recording`.')
  const options = { name: 'frontcpu' }
  if (url !== undefined) return workerAt(String(url), { ...options, type: 'module' })
  const { default: LoggerWorker } = await import('../worker/logger-worker?worker')
  return new LoggerWorker(options)
}
