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
import { openSocketGate } from './socket-gate'
import { Tour } from './tour'
import { type Site, Visit } from './visit'

/** A hunt keeps about two cores busy, and its last proof only one. */
const MAX_HUNTS = Math.min(Math.max(Math.floor(availableParallelism() / 2), 2), 4)
/** Trying a control costs far less than a journey, so scouting has this many loads' time before each. */
const LOADS_OF_SCOUTING = 4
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
  const guard = new Guard(address.origin, options)
  const gate = await openSocketGate(guard, options.allowWrites)
  try {
    // The guard judges all that its browser sends, so replays have a browser of their own.
    const [browser, replayer] = await Promise.all([launch(gate.args), launch([])])
    await guard.watch(browser)
    // A dev server's certificate is usually one that it signed itself.
    const contextOptions = { storageState, acceptDownloads: false, ignoreHTTPSErrors: isLoopback(address) }
    return await new Explorer(
      { url, browser, guard, contextOptions, unanswered: new Set() },
      replayer,
      options,
    ).run()
  } finally {
    gate.close()
  }
}

class Explorer {
  private readonly result: HuntResult = { findings: [], notTried: [], tried: 0, replays: 0, refused: [] }
  private readonly done: Plan[] = []
  private readonly reporting: Promise<void>[] = []
  private journeys = 0
  private readonly hunts = new Set<Promise<void>>()
  private readonly series: HuntSeries
  private deadline = Infinity
  private loadTime: Milliseconds = 0

  constructor(
    private readonly site: Site,
    private readonly replayer: Browser,
    private readonly options: ExploreOptions,
  ) {
    this.series = { pool: new PagePool(replayer), proved: new Map() }
  }

  async run(): Promise<Exploration> {
    const { site, options, result } = this
    // Closing its browser is how either is stopped in the middle of a step. A finding that is still being
    // recorded then keeps its proof.
    const stopExploring = (): Promise<void> => site.browser.close().catch(() => undefined)
    const stopReplaying = (): Promise<void> => this.replayer.close().catch(() => undefined)
    for (const stop of [stopExploring, stopReplaying]) options.signal.addEventListener('abort', stop)
    options.signal.throwIfAborted()
    const visit = await Visit.begin(site, { isScouting: true })
    const start = performance.now()
    const loaded = await visit.load().catch((error: unknown) => {
      options.signal.throwIfAborted()
      throw new Error(obstacleAtLoad(site, error), { cause: error })
    })
    const { survey, status } = visit
    if (status >= 400) throw new Error(obstacleAtLoad(site, status))

    const scout = new Scout(site, seededRandom(options.seed), visit, loaded)
    this.loadTime = Math.min(performance.now() - start, options.time / 16)
    this.deadline = performance.now() + options.time
    const timers = [
      setTimeout(stopExploring, options.time),
      setTimeout(stopReplaying, options.time + OVERTIME),
    ]
    await this.work(scout).catch((error: unknown) => {
      if (this.isOver) return
      result.notTried.push({ cause: 'replay', text: `Exploring ended early: ${firstLineOf(error)}` })
    })
    await Promise.all(this.hunts)
    await Promise.all(this.reporting).finally(() => timers.forEach(clearTimeout))

    const omissions = omissionsOf({
      scout,
      refusals: site.guard.refusals,
      plans: this.plans(scout),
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

  private plans({ attempts }: Scout, begun: Plan[] = []): Plan[] {
    return plansFor(attempts, this.options.ways ?? WAYS, [...this.done, ...begun])
  }

  /** Scouting and recording are mostly waiting, so they go on beside the hunts. */
  private async work(scout: Scout): Promise<void> {
    let scoutedSince = performance.now()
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
      const hasScouted = !canScout || performance.now() - scoutedSince > LOADS_OF_SCOUTING * this.loadTime
      if (hunts.size < MAX_HUNTS && plans.length > 0 && hasScouted) {
        await this.begin(plans[0], scout)
        scoutedSince = performance.now()
      } else if (canScout) await scout.tryNext()
      else if (hunts.size > 0) await Promise.race(hunts)
      else return
    }
  }

  private async begin(plan: Plan, scout: Scout): Promise<void> {
    const tour = await Tour.record(this.site, plan, (begun) => this.plans(scout, begun))
    if (this.isOver) return
    this.done.push(...tour.plans)
    const hunting = this.hunt(tour).finally(() => this.hunts.delete(hunting))
    this.hunts.add(hunting)
  }

  private async hunt({ plans: [{ ways }], journey, scopes }: Tour): Promise<void> {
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
      ways,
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
