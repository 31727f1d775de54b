import { type LoggerOptions, startLogger } from '../logging/client'
import { watchRequests } from '../sources/requests'

export interface StartRecordingOptions extends LoggerOptions {
  /** Record the page's `fetch` and `XMLHttpRequest` calls. True by default. */
  requests?: boolean
}

// On the global object, since the Vite plugin and the app may each have a copy of this module.
const STARTED = /* @__PURE__ */ Symbol.for('frontcpu.started')

/**
 * Starts recording this page, and sets `window.frontcpu`. Returns the undo; once every call is undone, recording
 * stops and `fetch` and `XMLHttpRequest` are put back. On a server it does nothing, so code that is rendered
 * there may call it too.
 */
export function startRecording({ requests = true, ...options }: StartRecordingOptions = {}): () => void {
  if (typeof window !== 'object') return () => undefined
  const { collector } = startLogger(options)
  collector.setEnabled(true)
  const stopWatching = requests ? watchRequests() : undefined
  const started = ((globalThis as { [STARTED]?: Set<() => void> })[STARTED] ??= new Set())
  const stop = (): void => {
    if (!started.delete(stop)) return
    stopWatching?.()
    if (started.size === 0) collector.setEnabled(false)
  }
  started.add(stop)
  return stop
}
