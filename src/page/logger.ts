// Built as one script, which a page of the dev server loads once the app has begun.
import { pageWide } from '../model/page-wide'
import { startLogger } from '../logging/client/start-logger'
import type { ProvokeSettings } from '../model/app-events'
import { watchTimings } from '../sources/interactions/timing'
import { startProvoking } from '../sources/requests/provoke'

const page = /* @__PURE__ */ pageWide('late-logger', () => ({ hasRun: false }))

export default function logger(provoke: ProvokeSettings | undefined): void {
  // A page that cannot wait for it loads it a second time.
  if (page().hasRun) return
  page().hasRun = true
  startLogger()
  startProvoking(provoke)
  watchTimings()
}
