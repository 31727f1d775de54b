import type { EventCollector } from '../capture/collector/collector'
import { watchRequests } from '../sources/requests'
import { watchSockets } from '../sources/sockets'

export interface WatchPageOptions {
  /** Record the page's requests and socket messages. True by default. */
  requests?: boolean
  /** Paths whose requests are of one type, such as `/articles/:slug`. Ids are folded without it. */
  routes?: readonly string[]
}

// On the global object, since the Vite plugin and the app may each have a copy of this module.
const STARTED = /* @__PURE__ */ Symbol.for('frontcpu.started')

/** Watches requests and sockets. Returns the undo; the last one switches the collector off. */
export function watchPage(
  collector: EventCollector,
  { requests = true, routes }: WatchPageOptions,
): () => void {
  const undos = requests ? [watchRequests({ routes }), watchSockets({ routes })] : []
  const started = ((globalThis as { [STARTED]?: Set<() => void> })[STARTED] ??= new Set())
  const stop = (): void => {
    if (!started.delete(stop)) return
    for (const undo of undos.reverse()) undo()
    if (started.size === 0) collector.setEnabled(false)
  }
  started.add(stop)
  return stop
}
