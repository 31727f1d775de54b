// The app's first line waits only for what watches it. What redacts, stores and provokes is loaded after that.
import { setAmbientRecorder } from '../capture/ambient-recorder'
import { isProvokeStored } from '../capture/provoke/settings'
import { startEarlyCollector } from '../logging/client/early-collector'
import { type ConsoleApi, DEBUGGER_READS, LOGGER_METHODS, methodsOf } from '../logging/client/logger-api'
import type { LoggerOptions } from '../logging/client/options'
import { runningLogger } from '../logging/client/running-logger'
import type { EventCollector } from '../capture/collector/collector'
import type { ProvokeSettings } from '../model/app-events'
import { LateScript } from './late-script'

const RECORDINGS_METHODS = ['list', 'open', 'create', 'remove', 'update', 'import', 'usage']

/**
 * Starts collecting, sets `window.frontcpu`, and calls `watch`. The logger at `url` is loaded at the app's first
 * event or when its modules have run, whichever comes first.
 */
export function startLoggerLate(
  url: string,
  { provoke, ...options }: LoggerOptions & { provoke?: ProvokeSettings },
  watch: (collector: EventCollector) => void,
): void {
  const script = new LateScript(url)
  const running = runningLogger()
  if (running) {
    running.recorder.configure(options)
    watch(running.client.collector)
  } else {
    const control = startEarlyCollector(options)
    setAmbientRecorder(control.collector)
    window.frontcpu = { ...window.frontcpu, ...standInsFor(script, control.collector) }
    watch(control.collector)
    control.afterEach = script.load
  }
  if (provoke || isProvokeStored()) return script.loadNow()
  if (document.readyState === 'complete') script.load()
  else document.addEventListener('DOMContentLoaded', script.load)

  // Only the logger can spill. Chromium lets no page wait in `beforeunload`, and others may not have `navigate`.
  function beforeLeaving(event: Event): void {
    const { destination } = event as { destination?: { sameDocument: boolean } }
    if (script.isWanted && !destination?.sameDocument) script.loadNow()
  }
  ;(globalThis as { navigation?: EventTarget }).navigation?.addEventListener('navigate', beforeLeaving)
  addEventListener('beforeunload', beforeLeaving)
}

function standInsFor(script: LateScript, collector: EventCollector & { enabled: boolean }): ConsoleApi {
  const loaded = script.ended.then(() => {
    const client = runningLogger()?.client
    if (client) return client
    collector.enabled = false
    const message = "The recorder's script could not be loaded, so nothing is recorded."
    console.warn(`[frontcpu] ${message}`)
    throw new Error(message)
  })
  const ready = loaded.then((client) => client.ready)
  ready.catch(() => undefined)

  const standIn = <Part extends 'logger' | 'debugger' | 'recordings'>(
    part: Part,
    names: readonly string[],
  ): ConsoleApi[Part] =>
    methodsOf<ConsoleApi[Part]>(names, async (name, args) => {
      script.load()
      const client = runningLogger()?.client ?? (await loaded)
      return Reflect.apply(Reflect.get(client[part], name) as () => unknown, undefined, args)
    })
  function provoke(settings: ProvokeSettings | null): void {
    script.loadNow()
    const loadedProvoke = (window.frontcpu as { provoke?: typeof provoke }).provoke
    if (loadedProvoke !== provoke) loadedProvoke?.(settings)
  }
  const parts = {
    logger: standIn('logger', LOGGER_METHODS),
    debugger: standIn('debugger', DEBUGGER_READS),
    recordings: standIn('recordings', RECORDINGS_METHODS),
    provoke,
  }
  return { ready, collector, ...parts }
}
