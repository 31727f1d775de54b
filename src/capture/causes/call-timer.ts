import { type Milliseconds, pageTime } from '../../model/clock'
import { pageWide } from '../../model/page-wide'
import type { Root, TimedCall } from './root'
import { ScriptTimer } from './script-timer'
import type { SiteId } from './sites'

const MAX_CALLS = 64
const ANY_DEPTH = 1_000_000
const SHORTEST_SLOW: Milliseconds = 30

/**
 * Finds an interaction's handler, and times the first calls that it makes. The browser names only the listener,
 * which in a framework is never the app's own function.
 */
class CallTimer {
  callsLeft = 0
  /** Only calls down to this depth are wanted. It is the one thing that the app's hot code reads here. */
  deepest = 0
  readonly scripts = new ScriptTimer()
  private open = 0
  private root: Root | undefined
  private event: Event | undefined
  private readonly calls: (TimedCall & { depth: number })[] = []

  begin(root: Root, event: Event): void {
    this.root = root
    this.event = event
    this.callsLeft = MAX_CALLS
    this.open = 0
    this.wakes()
  }

  /** An input, a reply or a timer begins new work. */
  wakes(): void {
    this.scripts.begin()
    this.narrow()
  }

  /** Returns whether the event is still being handled. */
  reached(site: SiteId): boolean {
    if (!this.root || this.event?.eventPhase === Event.NONE) this.callsLeft = 1
    else this.root.handler ??= site
    return --this.callsLeft > 0
  }

  entered(site: SiteId, depth: number): void {
    if (depth === 0) this.scripts.entered(site)
    if (this.callsLeft > 0 && this.reached(site))
      this.calls[this.open++] = { site, depth, start: pageTime(), duration: 0 }
    this.narrow()
  }

  left(depth: number): void {
    if (depth === 0) this.scripts.left()
    while (this.root && this.open > 0 && this.calls[this.open - 1].depth >= depth) {
      const call = this.calls[--this.open]
      // A deeper call was ended by an exception, at a time that is not known.
      if (call.depth > depth || this.event?.eventPhase === Event.NONE) continue
      call.duration = pageTime() - call.start
      // An inner call ends first, and keeps the blame unless most of the time lay outside it.
      const toBeat = this.root.slowestCall ? 2 * this.root.slowestCall.duration : SHORTEST_SLOW
      if (call.duration > toBeat) this.root.slowestCall = call
    }
  }

  private narrow(): void {
    this.deepest = this.callsLeft > 0 || this.open > 0 ? ANY_DEPTH : this.scripts.callsLeft >= 0 ? 0 : -1
  }
}

export const callTimer = /* @__PURE__ */ pageWide('call-timer', () => new CallTimer())
