import { type LoggerOptions, startLogger } from '../logging/client'
import type { ProvokeSettings } from '../model/app-events'
import { startProvoking } from '../sources/requests/provoke'
import { watchPage, type WatchPageOptions } from './watch-page'

export interface StartRecordingOptions extends LoggerOptions, WatchPageOptions {
  /** Make races happen: see `window.frontcpu.provoke`. It does nothing in a production build. */
  provoke?: ProvokeSettings
}

/**
 * Starts recording this page, and sets `window.frontcpu`. Returns the undo; once every call is undone, recording
 * stops and `fetch` and `XMLHttpRequest` are put back. On a server it does nothing, so code that is rendered
 * there may call it too.
 */
export function startRecording({
  requests,
  routes,
  provoke,
  ...options
}: StartRecordingOptions = {}): () => void {
  if (typeof window !== 'object') return () => undefined
  const { collector } = startLogger(options)
  collector.setEnabled(true)
  const stopProvoking = startProvoking(provoke)
  const stopWatching = watchPage(collector, { requests, routes })
  return () => {
    stopProvoking()
    stopWatching()
  }
}
