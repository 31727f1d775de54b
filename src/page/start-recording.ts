import { type LoggerOptions, startLogger } from '../logging/client'
import type { ProvokeSettings } from '../model/app-events'
import { pageWide } from '../model/page-wide'
import { watchRequests } from '../sources/requests'
import { startProvoking } from '../sources/requests/provoke'
import { watchSockets } from '../sources/sockets'

export interface StartRecordingOptions extends LoggerOptions {
  /** Record the page's requests and socket messages. True by default. */
  requests?: boolean
  /** Paths whose requests are of one type, such as `/articles/:slug`. Ids are folded without it. */
  routes?: readonly string[]
  /** Make races happen: see `window.frontcpu.provoke`. It does nothing in a production build. */
  provoke?: ProvokeSettings
}

/** The calls that have not been undone. The Vite plugin and the app may each have made one. */
const started = /* @__PURE__ */ pageWide('started', () => new Set<() => void>())

/**
 * Starts recording this page, and sets `window.frontcpu`. Returns the undo; once every call is undone, recording
 * stops and `fetch` and `XMLHttpRequest` are put back. On a server it does nothing, so code that is rendered
 * there may call it too.
 */
export function startRecording({
  requests = true,
  routes,
  provoke,
  ...options
}: StartRecordingOptions = {}): () => void {
  if (typeof window !== 'object') return () => undefined
  const { collector } = startLogger(options)
  collector.setEnabled(true)
  const undos = [startProvoking(provoke)]
  if (requests) undos.push(watchRequests({ routes }), watchSockets({ routes }))
  function stop(): void {
    if (!started().delete(stop)) return
    for (const undo of undos) undo()
    if (started().size === 0) collector.setEnabled(false)
  }
  started().add(stop)
  return stop
}
