import { type LoggerOptions, startLogger } from '../logging/client'
import { watchRequests } from './requests'

export interface StartRecordingOptions extends LoggerOptions {
  /** Record the page's `fetch` and `XMLHttpRequest` calls. True by default. */
  requests?: boolean
}

/**
 * Starts recording this page, and sets `window.frontcpu`. Returns the function that stops it, and puts `fetch`
 * and `XMLHttpRequest` back. On a server it does nothing, so code that is rendered there may call it too.
 */
export function startRecording({ requests = true, ...options }: StartRecordingOptions = {}): () => void {
  if (typeof window !== 'object') return () => undefined
  const { collector } = startLogger(options)
  collector.setEnabled(true)
  const stopWatching = requests ? watchRequests() : undefined
  return () => {
    stopWatching?.()
    collector.setEnabled(false)
  }
}
