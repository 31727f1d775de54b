// Built as one script, which a page of the dev server loads after the app.
import { runningLogger } from '../logging/client/running-logger'
import { showDock } from './dock/dock'
import type { DevServerOptions } from './dock/options'

/** The part of `import.meta.hot` that is used. */
interface HotUpdates {
  on(
    event: 'vite:beforeUpdate',
    listener: (payload: { updates: { type: string; path: string }[] }) => void,
  ): void
}

const STYLE = /\.(?:css|s[ac]ss|less|styl)(?:$|\?)|[?&]type=style/

/** Names the recording, marks hot updates in it, and shows the dock. */
export default function joinDevServer(options: DevServerOptions, hot: HotUpdates | undefined): void {
  const running = runningLogger()
  if (!running) return
  const { connection } = running.recorder
  const { title } = document
  if (title) connection.call((service) => service.noteTitle(title)).catch(() => undefined)
  hot?.on('vite:beforeUpdate', ({ updates }) => {
    if (updates.every(({ type, path }) => type !== 'js-update' || STYLE.test(path))) return
    const time = Date.now()
    connection.call((service) => service.noteHotUpdate(time)).catch(() => undefined)
  })
  const isWanted = options.dock === 'auto' ? !navigator.webdriver && window === window.top : options.dock
  if (isWanted) showDock(running, options)
}
