// Explores an app from one address, and hunts what it finds, until nothing is left or the time is up.
import { availableParallelism } from 'node:os'
import type { Browser, BrowserContextOptions } from '@playwright/test'
import type { Milliseconds } from '../../model/clock'
import { firstLineOf } from '../../model/errors'
import { seededRandom } from '../../model/random'
import { hunt, parallelFor } from '../hunt'
import { isLoopback } from '../lines/served-scripts'
import { PagePool } from '../replay/page-pool'
import {
  type HuntFinding,
  type HuntResult,
  type HuntSeries,
  isInconclusive,
  type NotTried,
  type Way,
  WAYS,
} from '../result'
import { Guard, type Permissions } from './guard'
import { type Omissions, omissionsOf, obstacleAtLoad } from './omissions'
import { type Plan, plansFor } from './plans'
import { Scout } from './scout'
import { openSocketGate, type SocketGate } from './socket-gate'
import { Tour } from './tour'
import { type Site, Visit } from './visit'

/** A hunt keeps about two cores busy, and its last proof only one. */
const MAX_HUNTS = Math.min(Math.max(Math.floor(availableParallelism() / 2), 2), 4)
/** The worst rank that is hunted at the start, and how many more are by the end. */
const FIRST_RANK = 1.5
const FURTHER_RANKS = 5
/** How long after the time is up a finding's recording may still be made. */
const OVERTIME: Milliseconds = 3000

export interface Progress {
  controls: number
  journeys: number
  findings: number
}

export interface ExploreOptions extends Permissions {
  url: string
  /** Counted from the end of the first load, for which a dev server may have had to compile the app. */
  time: Milliseconds
  ways?: readonly Way[]
  seed: number
  storageState?: BrowserContextOptions['storageState']
  /** Starts a Chromium with these arguments. The caller closes it. */
  launch(args: string[]): Promise<Browser>
  /** Ends it early, with what it has found. */
  signal: AbortSignal
  onFinding(finding: HuntFinding): Promise<void>
  onProgress(progress: Progress): void
}

export interface Exploration extends HuntResult, Omissions {
  /** Finding nothing shows that nothing is wrong in what could be reached. */
  isConclusive: boolean
  controls: number
  journeys: number
}

/** Throws, with advice, if the address gives no page to explore. */
export async function explore(options: ExploreOptions): Promise<Exploration> {
  const { url, launch, storageState } = options
  const address = new URL(url)
  // A dev server's certificate is usually one that it signed itself.
  const contextOptions = { storageState, acceptDownloads: false, ignoreHTTPSErrors: isLoopback(address) }
  const learnt = { unanswered: new Set<string>(), polls: new Set<string>() }
  const gates: SocketGate[] = []
  // A guard judges all that its browser sends, and cannot tell one visit's requests from another's.
  async function openSite(): Promise<Site> {
    const guard = new Guard(address.origin, options)
    const gate = await openSocketGate(guard, options.allowWrites)
    gates.push(gate)
    const browser = await launch(gate.args)
    await guard.watch(browser)
    return { url, browser, guard, contextOptions, ...learnt }
  }
  try {
    const [scouted, toured, replayer] = await Promise.all([openSite(), openSite(), launch([])])
    return await new Explorer(scouted, toured, replayer, options).run()
  } finally {
    for (const gate of gates) gate.close()
  }
}

class Explorer {
  private readonly result: HuntResult = { findings: [], notTried: [], tried: 0, replays: 0, refused: [] }
  private readonly done: Plan[] = []
  private readonly unrecorded: Plan[] = []
  private readonly reporting: Promise<void>[] = []
  private journeys = 0
  private readonly hunts = new Set<Promise<void>>()
  /** One journey is recorded at a time, since each takes further plans as it goes. */
  private recording: Promise<Tour | undefined> | undefined
  private readonly series: HuntSeries
  private deadline = Infinity

  constructor(
    private readonly site: Site,
    /** The same site, in the browser that records journeys. */
    private readonly toured: Site,
    private readonly replayer: Browser,
    private readonly options: ExploreOptions,
  ) {
    this.series = { pool: new PagePool(replayer), proved: new Map() }
  }

  async run(): Promise<Exploration> {
    const { site, options, result } = this
    // Closing its browser is how either is stopped in the middle of a step. A finding that is still being
    // recorded then keeps its proof.
    const stopExploring = (): Promise<unknown> =>
      Promise.allSettled([site.browser.close(), this.toured.browser.close()])
    const stopReplaying = (): Promise<void> => this.replayer.close().catch(() => undefined)
    for (const stop of [stopExploring, stopReplaying]) options.signal.addEventListener('abort', stop)
    options.signal.throwIfAborted()
    const visit = await Visit.begin(site, { isScouting: true })
    const loaded = await visit.load().catch((error: unknown) => {
      options.signal.throwIfAborted()
      throw new Error(obstacleAtLoad(site, error), { cause: error })
    })
    const { survey, status } = visit
    if (status >= 400) throw new Error(obstacleAtLoad(site, status))

    const scout = new Scout(site, seededRandom(options.seed), visit, loaded)
    this.deadline = performance.now() + options.time
    const timers = [
      setTimeout(stopExploring, options.time),
      setTimeout(stopReplaying, options.time + OVERTIME),
    ]
    await this.work(scout).catch((error: unknown) => this.noteFailure('Exploring ended early', error))
    await Promise.all(this.hunts)
    await Promise.all(this.reporting).finally(() => timers.forEach(clearTimeout))

    const omissions = omissionsOf({
      scout,
      refusals: site.guard.refusals,
      plans: this.plans(scout),
      unrecorded: this.unrecorded,
      asksToSignIn: survey.asksToSignIn,
      wasInterrupted: options.signal.aborted,
      tried: result.tried,
      hasStorage: options.storageState !== undefined,
    })
    const notTried = [...omissions.notTried, ...result.notTried]
    return {
      ...result,
      ...omissions,
      findings: result.findings.toSorted(
        (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'),
      ),
      notTried: [...new Map(notTried.map((one): [string, NotTried] => [one.text, one])).values()],
      refused: [...new Set(result.refused)],
      isConclusive: result.tried > 0 && !survey.asksToSignIn && !isInconclusive({ notTried }),
      controls: scout.tried,
      journeys: this.journeys,
    }
  }

  private get isOver(): boolean {
    return this.options.signal.aborted || performance.now() >= this.deadline - 1
  }

  private noteFailure(what: string, error: unknown): void {
    if (!this.isOver) this.result.notTried.push({ cause: 'replay', text: `${what}: ${firstLineOf(error)}` })
  }

  private plans({ attempts }: Scout, begun: Plan[] = []): Plan[] {
    return plansFor(attempts, this.options.ways ?? WAYS, [...this.done, ...begun])
  }

  /** Scouting and recording are mostly waiting, so they go on beside the hunts. */
  private async work(scout: Scout): Promise<void> {
    while (!this.isOver) {
      this.options.onProgress({
        controls: scout.tried,
        journeys: this.journeys,
        findings: this.result.findings.length,
      })
      const { hunts } = this
      const canScout = scout.untried.length > 0
      // At first, finding more controls is a better use of the time than hunting all but the best plans.
      const used = 1 - (this.deadline - performance.now()) / this.options.time
      const plans = this.plans(scout).filter(
        ({ rank }) => rank <= FIRST_RANK + used * FURTHER_RANKS || !canScout,
      )
      if (!this.recording && hunts.size < MAX_HUNTS && plans.length > 0) {
        this.begin(plans[0], scout)
        // The scout's writes would change the data under a journey that is being recorded.
        if (this.options.allowWrites) await this.recording
      } else if (canScout) await scout.tryNext()
      else if (hunts.size > 0) await (this.recording ?? Promise.race(hunts))
      else return
    }
  }

  private begin(plan: Plan, scout: Scout): void {
    this.recording = this.record(plan, scout).finally(() => (this.recording = undefined))
    const hunting = this.recording
      .then((tour) => tour && this.hunt(tour))
      .finally(() => this.hunts.delete(hunting))
    this.hunts.add(hunting)
  }

  private async record(plan: Plan, scout: Scout): Promise<Tour | undefined> {
    const tour = await Tour.record(this.toured, plan, (begun) => this.plans(scout, begun)).catch(
      (error: unknown) => void this.noteFailure('A journey could not be recorded', error),
    )
    if (this.isOver) return undefined
    this.done.push(...(tour?.plans ?? [plan]))
    return tour
  }

  private async hunt({ plans: [opening], journey, scopes, isImpossible }: Tour): Promise<void> {
    if (!journey && !isImpossible) this.unrecorded.push(opening)
    if (!journey) return
    const { result } = this
    const { seed, signal } = this.options
    const onFinding = (finding: HuntFinding): void => {
      if (result.findings.some(({ group }) => group === finding.group)) return
      result.findings.push(finding)
      const reporting = this.options.onFinding(finding)
      // Its failure is thrown at the end, where the browsers are closed in good order.
      reporting.catch(() => undefined)
      this.reporting.push(reporting)
    }
    const time = this.deadline - performance.now()
    const { tried, replays, notTried, refused } = await hunt(this.replayer, journey, {
      ways: opening.ways,
      scopes,
      series: this.series,
      parallel: parallelFor(MAX_HUNTS),
      time,
      seed,
      signal,
      onFinding,
    })
    this.journeys++
    result.tried += tried
    result.replays += replays
    result.notTried.push(...notTried)
    result.refused.push(...refused)
  }
}
