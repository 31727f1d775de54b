// Built as one script, which a page of the dev server loads after the app.
import { type RunningLogger, runningLogger } from '../logging/client/running-logger'
import type { Milliseconds } from '../model/clock'
import { ownTimeout } from '../model/own-timeout'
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
/** Storing the mark and relaying it would take processor time from the update itself. */
const MARK_DELAY: Milliseconds = 50

/** Names the recording, marks hot updates in it, and shows the dock. */
export default function joinDevServer(options: DevServerOptions, hot: HotUpdates | undefined): void {
  const started = Promise.resolve(window.frontcpu?.ready).then(runningLogger)
  // A logger that cannot start has said so itself.
  const withLogger = (use: (running: RunningLogger) => unknown): void =>
    void started.then((running) => running && use(running)).catch(() => undefined)

  withLogger(
    ({ recorder }) =>
      document.title && recorder.connection.call((service) => service.noteTitle(document.title)),
  )
  hot?.on('vite:beforeUpdate', ({ updates }) => {
    if (updates.every(({ type, path }) => type !== 'js-update' || STYLE.test(path))) return
    const time = Date.now()
    const mark = ({ recorder }: RunningLogger): unknown =>
      recorder.connection.call((service) => service.noteHotUpdate(time))
    ownTimeout(() => withLogger(mark), MARK_DELAY)
  })
  const isWanted = options.dock === 'auto' ? !navigator.webdriver && window === window.top : options.dock
  if (isWanted) withLogger((running) => showDock(running, options))
}
