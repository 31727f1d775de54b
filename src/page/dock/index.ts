import { runningLogger } from '../../logging/client/start-logger'
import { ownTimeout } from '../../model/own-timeout'
import type { DevServerOptions } from './options'

export type { DevServerOptions }

/** The part of `import.meta.hot` that is used. */
export interface HotUpdates {
  on(
    event: 'vite:beforeUpdate',
    listener: (payload: { updates: { type: string; path: string }[] }) => void,
  ): void
}

const STYLE = /\.(?:css|s[ac]ss|less|styl)(?:$|\?)|[?&]type=style/
/** The app's load goes first. */
const DOCK_DELAY_MS = 300

/** Marks hot updates in the recording, and shows the dock. Call it after `startRecording`. */
export function joinDevServer(options: DevServerOptions, hot: HotUpdates | undefined): void {
  const running = runningLogger()
  if (!running) return
  hot?.on('vite:beforeUpdate', ({ updates }) => {
    if (updates.every(({ type, path }) => type !== 'js-update' || STYLE.test(path))) return
    const time = Date.now()
    running.recorder.connection.call((service) => service.noteHotUpdate(time)).catch(() => undefined)
  })
  const isWanted = options.dock === 'auto' ? !navigator.webdriver && window === window.top : options.dock
  if (!isWanted) return
  const show = async (): Promise<void> => (await import('./dock')).showDock(running, options)
  ownTimeout(() => void show().catch(() => undefined), DOCK_DELAY_MS)
}
