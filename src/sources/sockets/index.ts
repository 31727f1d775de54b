import { currentCause, rootBegins } from '../../capture/causes/context'
import { Root } from '../../capture/causes/root'
import { pageHref } from '../../capture/network/page-url'
import { log } from '../../capture/page-log'
import { Patches } from '../../capture/patches'
import { onConstructed } from '../../capture/wrap-constructor'
import { isDevServerTraffic } from '../../model/dev-traffic'
import { checkRoutes } from '../../model/request-type'
import { MessageLog } from './message-log'

export interface WatchSocketsOptions {
  routes?: readonly string[]
}

const WATCHING = /* @__PURE__ */ Symbol.for('frontcpu.watching-sockets')

/** Records the messages of `WebSocket`, `EventSource` and `sendBeacon`, while a recorder runs. Returns the undo. */
export function watchSockets({ routes }: WatchSocketsOptions = {}): () => void {
  checkRoutes(routes)
  const patches = new Patches()
  // The Vite plugin and the app may both ask.
  if (WATCHING in globalThis) return patches.remove
  Reflect.set(globalThis, WATCHING, true)
  patches.onRemove(() => Reflect.deleteProperty(globalThis, WATCHING))

  const logs = new WeakMap<object, MessageLog>()
  function onMessage(this: WebSocket | EventSource, event: Event): void {
    const messages = logs.get(this)
    if (!messages || patches.removed || !log() || !(event instanceof MessageEvent)) return
    const { url } = this
    const { type, data } = event
    const cause = rootBegins(new Root('message', () => ({ target: url, trigger: type })))
    messages.record({ url, direction: 'receive', data, cause, ...(type !== 'message' && { event: type }) })
  }

  // Listeners run in the order in which they were added, and ours must come before the app's.
  onConstructed(patches, 'WebSocket', (socket, [, protocols]) => {
    if (isDevServerTraffic(socket.url, String(protocols))) return
    logs.set(socket, new MessageLog('WS', routes))
    socket.addEventListener('message', onMessage)
  })
  if (typeof WebSocket === 'function') {
    patches.around(WebSocket.prototype, 'send', ({ self, args: [data], proceed, callee }) => {
      proceed()
      const error = self.readyState === self.OPEN ? undefined : 'The socket is closed'
      if (log())
        logs
          .get(self)
          ?.record({ url: self.url, direction: 'send', data, cause: currentCause(), callee, error })
    })
  }

  if (typeof EventSource === 'function') {
    const { addEventListener } = EventSource.prototype as EventTarget
    onConstructed(patches, 'EventSource', (source) => {
      if (isDevServerTraffic(source.url)) return
      logs.set(source, new MessageLog('SSE', routes))
      addEventListener.call(source, 'message', onMessage)
    })
    // A named event goes only to those who listen for its name.
    patches.around(
      EventSource.prototype as EventTarget,
      'addEventListener',
      ({ self, args: [type], proceed }) => {
        if (logs.has(self)) addEventListener.call(self, type, onMessage)
        proceed()
      },
    )
  }

  if (typeof Navigator === 'function' && 'sendBeacon' in Navigator.prototype) {
    const beacons = new MessageLog('BEACON', routes)
    patches.around(Navigator.prototype, 'sendBeacon', ({ args: [address, body], proceed, callee }) => {
      const isQueued = proceed()
      if (!log()) return isQueued
      const url = pageHref(String(address))
      const error = isQueued ? undefined : 'The browser refused the beacon'
      beacons.record({ url, direction: 'send', data: body ?? '', cause: currentCause(), callee, error })
      return isQueued
    })
  }
  return patches.remove
}
