import { type LoggerOptions, startLogger } from '../logging/client'
import { watchPage, type WatchPageOptions } from './watch-page'

export interface StartRecordingOptions extends LoggerOptions, WatchPageOptions {}

/**
 * Starts recording this page, and sets `window.frontcpu`. Returns the undo; once every call is undone, recording
 * stops and `fetch` and `XMLHttpRequest` are put back. On a server it does nothing, so code that is rendered
 * there may call it too.
 */
export function startRecording({ requests, routes, provoke, ...options }: StartRecordingOptions = {}): () => void {
  if (typeof window !== 'object') return () => undefined
  return watchPage(startLogger(options).collector, { requests, routes, provoke })
}
