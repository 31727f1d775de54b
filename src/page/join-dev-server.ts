// Built as one module, since it needs the `import.meta.hot` that a classic script lacks.
import { runningLogger } from '../logging/client/running-logger'
import type { Milliseconds } from '../model/clock'
import { ownTimeout } from '../model/own-timeout'
import { showDock } from './dock/dock'
import type { DevServerOptions } from './dock/options'

interface HotUpdates {
  on(
    event: 'vite:beforeUpdate',
    listener: (payload: { updates: { type: string; path: string }[] }) => void,
  ): void
}

const STYLE = /\.(?:css|s[ac]ss|less|styl)(?:$|\?)|[?&]type=style/
/** Storing the mark and relaying it would take processor time from the update itself. */
const MARK_DELAY: Milliseconds = 50

/** Names the recording, marks hot updates in it, and shows the dock. */
export default function joinDevServer(options: DevServerOptions, hot: HotUpdates | undefined): void {
  const running = runningLogger()
  if (!running) return
  const { connection, page } = running.recorder
  hot?.on('vite:beforeUpdate', ({ updates }) => {
    if (updates.every(({ type, path }) => type !== 'js-update' || STYLE.test(path))) return
    const time = Date.now()
    ownTimeout(() => connection.tell((service) => service.noteHotUpdate(time)), MARK_DELAY)
  })

  // Until then the page may have no title, and a framework that is hydrating it would meet the dock.
  const onLoad = (): void => {
    // A worker that starts later, as after Back, names a new recording by the page's note of its title.
    page.title = document.title || page.title
    if (document.title) connection.tell((service) => service.noteTitle(document.title))
    const isWanted = options.dock === 'auto' ? !navigator.webdriver && window === window.top : options.dock
    if (isWanted) running.client.ready.then(() => showDock(running, options)).catch(() => undefined)
  }
  if (document.readyState === 'complete') onLoad()
  else addEventListener('load', onLoad)
}
