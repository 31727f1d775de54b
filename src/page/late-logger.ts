// The app's first line waits only for what watches it. What redacts, encodes and stores is loaded after that.
import { setAmbientSink } from '../capture/event-sink'
import { startEarlyCollector } from '../logging/client/early-collector'
import { type ConsoleApi, DEBUGGER_READS, LOGGER_METHODS, methodsOf } from '../logging/client/logger-api'
import type { LoggerOptions } from '../logging/client/options'
import { runningLogger } from '../logging/client/running-logger'
import type { EventCollector } from '../logging/collector/collector'

const RECORDINGS_METHODS = ['list', 'open', 'create', 'remove', 'update', 'import', 'usage']

/**
 * Starts collecting, and sets `window.frontcpu`. `watch` starts the sources. The logger at `url` is loaded at the
 * app's first event or when its modules have run, whichever comes first.
 */
export function startLoggerLate(url: string, options: LoggerOptions, watch: (collector: EventCollector) => void): void {
  const running = runningLogger()
  if (running) {
    running.recorder.configure(options)
    return watch(running.client.collector)
  }
  const control = startEarlyCollector(options)
  const { collector } = control
  let load = (): void => undefined
  const loaded = new Promise<ConsoleApi>((resolve, reject) => {
    load = loader(url, () => {
      const client = runningLogger()?.client
      if (client) return resolve(client)
      collector.enabled = false
      const message = `The recorder could not be loaded from ${url}, so nothing is recorded.`
      console.warn(`[frontcpu] ${message}`)
      reject(new Error(message))
    })
  })
  const ready = loaded.then((client) => client.ready)
  ready.catch(() => undefined)

  const standIn = <Part extends 'logger' | 'debugger' | 'recordings'>(part: Part, names: readonly string[]) =>
    methodsOf<ConsoleApi[Part]>(names, async (name, args) =>
      Reflect.apply(Reflect.get((runningLogger()?.client ?? (await loaded))[part], name) as () => unknown, undefined, args),
    )
  setAmbientSink(collector)
  window.frontcpu = {
    ...window.frontcpu,
    ready,
    collector,
    logger: standIn('logger', LOGGER_METHODS),
    debugger: standIn('debugger', DEBUGGER_READS),
    recordings: standIn('recordings', RECORDINGS_METHODS),
  }
  watch(collector)
  control.afterEach = load
  if (document.readyState === 'complete') load()
  else document.addEventListener('DOMContentLoaded', load)
}

/** Returns the function that starts the loading. */
function loader(url: string, onEnd: () => void): () => void {
  const { XMLHttpRequest } = globalThis
  const { navigation } = globalThis as { navigation?: EventTarget }
  let isLoading = false

  function run(source: { src: string } | { text: string }): void {
    const { nonce } = document.querySelector<HTMLElement>('script[nonce]') ?? { nonce: '' }
    const script = Object.assign(document.createElement('script'), source, { nonce, onload: onEnd, onerror: onEnd })
    document.head.appendChild(script).remove()
  }

  /** Only the logger can spill, so an app that leaves in its first task has to wait for it. */
  function beforeLeaving(event: Event): void {
    const { destination } = event as { destination?: { sameDocument: boolean } }
    if (!isLoading || runningLogger() || destination?.sameDocument) return
    try {
      const request = new XMLHttpRequest()
      request.open('GET', url, false)
      request.send()
      if (request.status === 200) run({ text: request.responseText })
    } catch {
      // Chromium refuses this in `beforeunload`, and other browsers may not have `navigate`.
    }
  }
  navigation?.addEventListener('navigate', beforeLeaving)
  addEventListener('beforeunload', beforeLeaving)

  return () => {
    if (isLoading) return
    isLoading = true
    run({ src: url })
  }
}
