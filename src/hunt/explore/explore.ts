// Explores an app from one address, and hunts what it finds, until nothing is left or the time is up.
import type { Browser, BrowserContextOptions } from '@playwright/test'
import type { Milliseconds } from '../../model/clock'
import { messageOf } from '../../model/errors'
import { seededRandom } from '../../model/random'
import { hunt } from '../hunt'
import type { Journey } from '../journey'
import { isLoopback } from '../lines/served-scripts'
import { type HuntFinding, type HuntResult, isInconclusive, type NotTried, type Way, WAYS } from '../result'
import { Guard, type Permissions } from './guard'
import { type Omissions, omissionsOf, obstacleAtLoad } from './omissions'
import { approachOf, LONG_SHOT, type Plan, plansFor } from './plans'
import { Scout } from './scout'
import { openSocketGate } from './socket-gate'
import { BACK, type Site, Visit } from './visit'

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
  private hunting: Promise<void> | undefined
  private deadline = Infinity

  constructor(
    private readonly site: Site,
    private readonly replayer: Browser,
    private readonly options: ExploreOptions,
  ) {}

  async run(): Promise<Exploration> {
    const { site, options, result } = this
    const stop = (): void => void site.browser.close().catch(() => undefined)
    options.signal.addEventListener('abort', stop)
    // A finding that is still being recorded then keeps its proof, and the user does not wait for the rest.
    options.signal.addEventListener('abort', () => void this.replayer.close().catch(() => undefined))
    options.signal.throwIfAborted()
    const visit = await Visit.begin(site)
    const loaded = await visit.load().catch((error: unknown) => {
      options.signal.throwIfAborted()
      throw new Error(obstacleAtLoad(site, error), { cause: error })
    })
    const { survey, status } = visit
    if (status >= 400) throw new Error(obstacleAtLoad(site, status))

    const scout = new Scout(site, seededRandom(options.seed), visit, loaded)
    this.deadline = performance.now() + options.time
    const timer = setTimeout(stop, options.time)
    await this.work(scout).catch((error: unknown) => {
      // Closing its browser is how it is stopped in the middle of a step.
      if (this.isOver) return
      result.notTried.push({ cause: 'replay', text: `Exploring ended early: ${firstLineOf(error)}` })
    })
    clearTimeout(timer)
    await this.hunting
    await Promise.all(this.reporting)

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

  private plans({ trials }: Scout): Plan[] {
    return plansFor(trials, this.options.ways ?? WAYS, this.done)
  }

  /** Scouting is mostly waiting, so it goes on beside the hunt of one journey. */
  private async work(scout: Scout): Promise<void> {
    while (!this.isOver) {
      this.options.onProgress({
        controls: scout.tried,
        journeys: this.journeys,
        findings: this.result.findings.length,
      })
      const plan = this.hunting ? undefined : this.plans(scout).at(0)
      const canScout = scout.untried.length > 0
      const isLate = this.deadline - performance.now() < this.options.time / 2
      if (plan && (plan.rank < LONG_SHOT || isLate || !canScout)) await this.begin(plan)
      else if (canScout) await scout.tryNext()
      else if (this.hunting) await this.hunting
      else return
    }
  }

  private async begin(plan: Plan): Promise<void> {
    const recorded = await this.record(plan)
    if (this.isOver) return
    this.done.push(plan)
    if (recorded) this.hunting = this.hunt(plan, ...recorded).finally(() => (this.hunting = undefined))
  }

  /** Gives nothing where the second cannot be done after the first, which is then no pair. */
  private async record(plan: Plan): Promise<[journey: Journey, steps: number[]] | undefined> {
    const { first, second } = plan
    const visit = await Visit.begin(this.site)
    try {
      const { steps } = visit.recorder
      await visit.load()
      for (const move of approachOf(plan).flatMap(({ moves }) => moves)) await visit.make(move)
      const from = first.moves.length > 0 ? steps.length : 0
      for (const move of first.moves) if (!(await visit.make(move))) return undefined
      const hurried = [...steps.keys()].slice(from)
      if (second && !visit.has(second.moves[0].control) && visit.hasJustNavigated) await visit.make(BACK)
      for (const move of second?.moves ?? []) if (!(await visit.make(move))) return undefined
      const journey = await visit.recorder.finish()
      return journey && [journey, hurried]
    } finally {
      await visit.close()
    }
  }

  private async hunt({ ways }: Plan, journey: Journey, steps: number[]): Promise<void> {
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
      steps,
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

const firstLineOf = (error: unknown): string => messageOf(error).split('\n')[0]
