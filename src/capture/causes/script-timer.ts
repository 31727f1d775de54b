import { type Milliseconds, pageTime } from '../../model/clock'
import { groupBy, highest } from '../../model/collections'
import type { TimedCall } from './root'
import { type Site, type SiteId, siteOf } from './sites'

/** Reading the clock twice for each of these costs about half a millisecond in all. */
const MAX_CALLS_A_WAKE = 2_000
const MAX_KEPT = 2_000

/**
 * Times the outermost calls and loops of the app's code. Of a long script the browser names only what it called
 * itself, which is a framework's scheduler, a promise or our own wrapper.
 */
export class ScriptTimer {
  callsLeft = MAX_CALLS_A_WAKE
  private site: SiteId | undefined
  private start = 0
  private readonly calls: TimedCall[] = []
  private count = 0

  begin(): void {
    this.callsLeft = MAX_CALLS_A_WAKE
    this.site = undefined
  }

  entered(site: SiteId): void {
    this.site = --this.callsLeft >= 0 ? site : undefined
    if (this.site !== undefined) this.start = pageTime()
  }

  left(): void {
    const { site, start } = this
    if (site === undefined) return
    this.site = undefined
    const duration = pageTime() - start
    if (duration > 0) this.calls[this.count++ % MAX_KEPT] = { site, start, duration }
  }

  /** The call or loop that took most of a stretch of time, with all its runs added up, if the app's code took much. */
  slowestIn(start: Milliseconds, length: Milliseconds): Site | undefined {
    const within = this.calls.filter((call) => call.start >= start - 1 && call.start < start + length)
    const timeOf = (calls: TimedCall[]): Milliseconds =>
      calls.reduce((sum, { duration }) => sum + duration, 0)
    if (timeOf(within) < length / 4) return undefined
    const [[site]] = highest(
      groupBy(within, (call) => call.site),
      1,
      ([, calls]) => timeOf(calls),
    )
    return siteOf(site)
  }
}
