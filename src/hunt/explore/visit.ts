// One load of the app in a fresh browser context, recorded as a journey.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Browser, BrowserContextOptions, Locator, Page, Request } from '@playwright/test'
import type { Milliseconds } from '../../model/clock'
import { isDevServerTraffic } from '../../model/dev-traffic'
import { pathOf } from '../../model/request-type'
import { isReport } from '../../recording/request-meaning'
import { JourneyRecorder } from '../record/journey-recorder'
import { typeOf } from '../tape/request'
import type { Guard, Refusal } from './guard'
import {
  type Control,
  endTransitions,
  noteClickListeners,
  pick,
  type Survey,
  surveyPage,
  textsOfRow,
} from './survey'

/** A dev server compiles a page when it is first asked for. */
const MAX_LOAD_TIME: Milliseconds = 60_000
const MAX_REPLY_TIME: Milliseconds = 10_000
/** Scouting gives a control as long as the app took to load, within these bounds. It has a second try. */
const MIN_ACTION_TIME: Milliseconds = 1000
const MAX_ACTION_TIME: Milliseconds = 3000
const MAX_STEPS_BACK = 3
const POLL: Milliseconds = 25
/** A longer timeout after a press mostly ends a ripple or moves a progress bar. Only replays wait for those. */
const MAX_TIMEOUT_OF_A_PRESS: Milliseconds = 300
const PICKED = 'data-frontcpu-picked'
const AWAITED = ['document', 'script', 'fetch', 'xhr']

/** With a `value` it is typed or chosen, with a `key` that is pressed, and otherwise the control is clicked. */
export interface Move {
  control: Control
  value?: string
  key?: string
}

const BACK: Move = { control: { kind: 'back', id: 'back', family: 'back', name: 'Back' } }

export interface Effect {
  /** The types of the requests that were let through. */
  requests: string[]
  wrote: boolean
  /** What it was kept from doing. */
  refused: Refusal[]
  /** The parts of the page that changed. */
  parts: string[]
  /** Equal for equal screens. */
  screen: string
  /** Equal for screens with the same markup, as those of two records have. */
  layout: string
  /** It loaded a new document, which nothing of the old one can race with. */
  reloaded: boolean
  leftScreen: boolean
}

export const sends = ({ requests }: Effect): boolean => requests.length > 0
export const refusedWrites = ({ refused }: Effect): Refusal[] =>
  refused.filter(({ cause }) => cause === 'write')
export const wasKeptFromWriting = (effect: Effect): boolean => refusedWrites(effect).length > 0
export const isFelt = (effect: Effect): boolean => sends(effect) || wasKeptFromWriting(effect)

export interface Site {
  url: string
  browser: Browser
  guard: Guard
  contextOptions: BrowserContextOptions
  /** The paths that never answered in time, as a long poll's does not. */
  unanswered: Set<string>
  /** The timeouts that have turned out to set themselves again for ever. */
  polls: Set<string>
}

/** Addresses that differ only in an id show the same screen. */
const screenOf = (address: string): string =>
  address.replace(/\?[^#]*/g, '').replace(/\/[^/#]*\d[^/#]*(?=\/|#|$)/g, '/:id')

/** Its family on its own screen, since two screens may have the same markup. A link does the same on any. */
export const familyOf = ({ kind, family, bornAt = '' }: Control): string =>
  kind === 'link' ? family : `${screenOf(bornAt)} ${family}`

export class Visit {
  survey: Survey = { address: '', entry: 0, controls: [], parts: {}, words: [], asksToSignIn: false }
  /** Of the document that the address gave. */
  status = 0
  /** How each entry of the tab's history last looked, up to the present one. */
  private trail: (Survey | undefined)[] = []
  private readonly pending = new Set<Request>()
  private requestsSeen = 0

  private constructor(
    private readonly site: Site,
    private readonly page: Page,
    readonly recorder: JourneyRecorder,
    /** It is never replayed, so its steps need no lasting selectors. */
    private readonly isScouting: boolean,
  ) {
    page.on('request', (request) => {
      const url = request.url()
      const isAwaited = AWAITED.includes(request.resourceType()) && !site.unanswered.has(pathOf(url))
      if (!isAwaited || (request.resourceType() !== 'script' && isDevServerTraffic(url))) return
      this.pending.add(request)
      if (request.resourceType() === 'script') this.requestsSeen++
    })
    page.on('response', (response) => this.pending.delete(response.request()))
    page.on('requestfailed', (request) => this.pending.delete(request))
    page.on('popup', (popup) => popup.close().catch(() => undefined))
  }

  static async begin(site: Site, { isScouting = false } = {}): Promise<Visit> {
    const context = await site.browser.newContext(site.contextOptions)
    context.setDefaultNavigationTimeout(MAX_LOAD_TIME)
    await context.addInitScript(noteClickListeners)
    const recorder = await JourneyRecorder.start(context, site.contextOptions, site.polls)
    return new Visit(site, await context.newPage(), recorder, isScouting)
  }

  async load(): Promise<Effect> {
    const { page, site } = this
    const start = performance.now()
    const effect = await this.effectOf(async () => (this.status = (await page.goto(site.url))?.status() ?? 0))
    const allowed = this.isScouting ? performance.now() - start : Infinity
    page.context().setDefaultTimeout(Math.min(Math.max(allowed, MIN_ACTION_TIME), MAX_ACTION_TIME))
    return effect
  }

  has({ id, kind }: Control): boolean {
    return kind === 'back' || this.survey.controls.some((control) => control.id === id)
  }

  /** How often Back must be pressed to see the control, and not merely its like on another screen. */
  distanceTo(control: Control): number | undefined {
    const isIt = (one: Control): boolean => one.id === control.id && familyOf(one) === familyOf(control)
    const distance = this.trail.toReversed().findIndex((survey) => survey?.controls.some(isIt))
    return distance >= 0 && distance <= MAX_STEPS_BACK ? distance : undefined
  }

  /** False if the control is neither here nor back there. */
  async returnTo(control: Control): Promise<boolean> {
    for (let left = this.distanceTo(control) ?? 0; left > 0; left--) await this.make(BACK)
    return this.distanceTo(control) === 0
  }

  /** Closes a menu or a dialog that may be in the way. */
  async dismiss(): Promise<void> {
    await this.effectOf(() => this.page.keyboard.press('Escape'), MAX_TIMEOUT_OF_A_PRESS)
  }

  /** Undefined if the control is not there, or would not take the move. */
  async make(move: Move): Promise<Effect | undefined> {
    if (!this.has(move.control)) return undefined
    let wasMade = true
    const isQuick = move.value === undefined
    const effect = await this.effectOf(
      async () => {
        await this.act(move).catch(() => (wasMade = false))
      },
      isQuick ? MAX_TIMEOUT_OF_A_PRESS : undefined,
    )
    return wasMade ? effect : undefined
  }

  close(): Promise<void> {
    return this.page.context().close()
  }

  private async act({ control, value, key }: Move): Promise<unknown> {
    if (control.kind === 'back') return this.page.goBack()
    if (control.kind === 'scroll') {
      if (control.id !== 'scroll') await (await this.locatorOf(control)).hover()
      return this.page.mouse.wheel(0, 100_000)
    }
    const locator = await this.locatorOf(control)
    if (key !== undefined) return locator.press(key)
    if (value === undefined) return locator.click()
    if (control.kind === 'select') return locator.selectOption({ label: value })
    return locator.fill(value)
  }

  /** Playwright chooses the selector, as its own recorder would, so that a generated test reads well. */
  private async locatorOf({ id }: Control): Promise<Locator> {
    const frame = this.page.mainFrame()
    if (!(await frame.evaluate(pick, [id, PICKED]))) {
      // The app has drawn the control anew since it was last seen.
      await frame.evaluate(surveyPage)
      if (!(await frame.evaluate(pick, [id, PICKED]))) throw new Error('The control has gone.')
    }
    const picked = this.page.locator(`[${PICKED}]`)
    if (this.isScouting) return picked
    // A row's whole text has parts that change, such as "5 minutes ago". Its longest part is its title.
    for (const text of await picked.evaluate(textsOfRow)) {
      const title = this.page.getByText(text, { exact: true })
      if ((await title.count()) === 1) return title
    }
    return picked.normalize()
  }

  private async effectOf(action: () => Promise<unknown>, maxTimeout?: Milliseconds): Promise<Effect> {
    const { tape } = this.recorder
    const { refusals } = this.site.guard
    const { parts: before, address } = this.survey
    const [exchangeCount, refusalCount] = [tape.exchanges.length, refusals.length]
    await action()
    await this.rest(maxTimeout)
    const frame = this.page.mainFrame()
    const look = (): Promise<Survey> => frame.evaluate(endTransitions).then(() => frame.evaluate(surveyPage))
    // A page that sends itself elsewhere takes the first look with it.
    this.survey = await look().catch(() => this.rest().then(look))
    this.trail = this.trail.slice(0, this.survey.entry)
    this.trail[this.survey.entry] = this.survey

    const { parts } = this.survey
    const refused = refusals.slice(refusalCount).filter(({ url }) => !isReport(url))
    const sent = tape.exchanges
      .slice(exchangeCount)
      .filter(({ request }) => !isDevServerTraffic(request.url) && !tape.isReport(request))
      .filter(
        ({ request }) => !refused.some(({ method, url }) => method === request.method && url === request.url),
      )
    const data = sent.filter(({ channel }) => channel !== 'browser' && channel !== 'socket')
    return {
      requests: [...new Set(data.map(({ request }) => typeOf(request)))].sort(),
      wrote: sent.some(({ isWrite }) => isWrite),
      refused,
      parts: Object.keys({ ...before, ...parts }).filter((part) => before[part] !== parts[part]),
      screen: JSON.stringify(
        Object.entries(parts).filter(([part]) => !/>(?:input|textarea|select)[^>]*$/.test(part)),
      ),
      layout: Object.keys(parts).sort().join(),
      reloaded: sent.some(({ channel }) => channel === 'browser'),
      leftScreen: screenOf(address) !== screenOf(this.survey.address),
    }
  }

  /** A page's modules may still be coming after its load event, and each may ask for more. */
  private async rest(maxTimeout?: Milliseconds): Promise<void> {
    const deadline = performance.now() + MAX_REPLY_TIME
    const isInTime = (): boolean => performance.now() < deadline && !this.page.isClosed()
    const { sharedWorkers } = this.recorder.tape
    const isWaiting = (): boolean => [...this.pending].some((one) => !sharedWorkers.has(pathOf(one.url())))
    for (let seen = -1; (seen !== this.requestsSeen || isWaiting()) && isInTime();) {
      while (isWaiting() && isInTime()) await sleep(POLL)
      seen = this.requestsSeen
      await this.recorder.rest(maxTimeout)
    }
    for (const request of this.pending) this.site.unanswered.add(pathOf(request.url()))
    this.pending.clear()
  }
}

/** Of several moves in a row. */
export function combined(effects: readonly Effect[]): Effect {
  return effects.reduce((earlier, later) => ({
    requests: [...new Set([...earlier.requests, ...later.requests])],
    wrote: earlier.wrote || later.wrote,
    refused: [...earlier.refused, ...later.refused],
    parts: [...new Set([...earlier.parts, ...later.parts])],
    screen: later.screen,
    layout: later.layout,
    reloaded: earlier.reloaded || later.reloaded,
    leftScreen: earlier.leftScreen || later.leftScreen,
  }))
}
