import { DURING_EX, type EventOwner } from '../../../capture/event-owner'
import { log } from '../../../capture/page-log'
import type { ProvokeMode, ProvokeSettings } from '../../../model/app-events'
import { type Milliseconds, realClock } from '../../../model/clock'
import { matchesGlob } from '../../../model/glob'
import { ownTimeout } from '../../../model/own-timeout'
import { type Random, seededRandom } from '../../../model/random'
import { pathOf, requestType } from '../../../model/request-type'
import type { RequestDescription } from '../request-description'
import { type Provocation, type Provoker, provoking } from './provocation'

const LONGEST_HOLD: Milliseconds = 1000
/** After a body, the app has this long to render it, or to send what follows from it. */
const HANDLING: Milliseconds = 30
const SHORTEST_SLOWDOWN: Milliseconds = 500
const SLOWDOWN_SPREAD: Milliseconds = 1000

type Report = (delay?: Milliseconds) => void

/** Keeps a reply from the app for a time, or until it is let go. */
class Hold implements Provocation {
  delay: Milliseconds = 0
  isOver = false
  private stop: ((isReleased: boolean) => void) | undefined

  constructor(
    readonly mode: ProvokeMode,
    private readonly longest: Milliseconds,
    private readonly report: Report,
  ) {}

  get isHolding(): boolean {
    return this.stop !== undefined
  }

  hold(release: () => void): boolean {
    if (this.isOver) return false
    const since = realClock.now()
    const timer = ownTimeout(this.letGo, this.longest)
    provoking().held.add(this.letGo)
    if (this.longest > 0) this.report()
    this.stop = (isReleased) => {
      this.stop = undefined
      clearTimeout(timer)
      provoking().held.delete(this.letGo)
      if (this.longest > 0) this.delay = realClock.now() - since
      this.report(this.delay)
      if (isReleased) release()
    }
    return true
  }

  readonly letGo = (): void => {
    this.isOver = true
    this.stop?.(true)
  }

  end(): void {
    this.isOver = true
    this.stop?.(false)
  }
}

/** One reply that waits, and the requests that overtake it. */
class Overtaking {
  private readonly sentAt = realClock.now()
  private underWay = 0
  private wasOvertaken = false

  constructor(readonly first: Hold) {}

  /** A first request that never answers must not keep all later ones from being held. */
  get isOpen(): boolean {
    return !this.first.isOver && (this.first.isHolding || realClock.now() - this.sentAt < LONGEST_HOLD)
  }

  overtaker(): Provocation {
    this.underWay++
    const end = (wasHandled: boolean): void => {
      this.wasOvertaken ||= wasHandled
      ownTimeout(() => --this.underWay === 0 && this.wasOvertaken && this.first.letGo(), HANDLING)
    }
    return { mode: 'reorder', delay: 0, hold: () => false, end }
  }
}

export class SettingsProvoker implements Provoker {
  private readonly random: Random
  private readonly pattern: string
  private overtaking: Overtaking | undefined

  constructor(private readonly settings: ProvokeSettings) {
    this.random = seededRandom(settings.seed ?? 1)
    this.pattern = settings.match?.trim().toLowerCase() || '*'
  }

  begin(request: RequestDescription, requestId: string, owner: () => EventOwner): Provocation | undefined {
    if (!this.matches(request)) return undefined
    const { mode } = this.settings
    const report: Report = (delay) =>
      log()?.emit(owner(), 'provoke.applied', { ...this.settings, requestId, delay }, DURING_EX)
    if (mode === 'slow') return new Hold(mode, SHORTEST_SLOWDOWN + SLOWDOWN_SPREAD * this.random(), report)
    if (mode !== 'reorder') return new Hold(mode, 0, report)
    if (this.overtaking?.isOpen) return this.overtaking.overtaker()
    this.overtaking = new Overtaking(new Hold(mode, LONGEST_HOLD, report))
    return this.overtaking.first
  }

  /** A glob may also be written for the plain method and path, or for the path alone. */
  private matches({ type, method, url }: RequestDescription): boolean {
    const names = [type, requestType(method, url), pathOf(url)]
    return names.some((name) => matchesGlob(this.pattern, name.toLowerCase()))
  }
}
