// Most of a short replay's cost would be a new browser process, and fetching and compiling the app again. So a
// page is used for several replays, and is put back to the journey's start between them.
import type { BrowserContext, Frame, Page } from '@playwright/test'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { KEEP_TRUE_TIME } from '../../model/true-time'
import type { Journey } from '../journey'
import { type AgentMessage, installAgent, TELL } from '../page/agent'
import { replayTraffic } from '../page/replay-traffic'
import { seedRandom, traceCallbacks, watchWork } from '../page/watch-work'
import { unreported } from '../record/test-calls'
import type { TapedFile } from '../tape/tape'
import { PageEvents } from './page-events'
import { type Answerer, type ContextMaker, openSealedContext } from './sealed-context'

/** Lets a caller record a replay. */
export interface Onlooker {
  /** Called before the context has a page. */
  prepare(context: BrowserContext): Promise<void>
  /** Called once the run has settled, before its page is closed. */
  finish(page: Page): Promise<void>
}

type StorageState = Awaited<ReturnType<BrowserContext['storageState']>>

/** The replay that has a page for now. */
export interface Tenant {
  journey: Journey
  startsAt: EpochMilliseconds
  seed: number
  /** Its requests' stacks go back through `then`, which slows the app down. */
  isTracing: boolean
  onlooker?: Onlooker
  events: PageEvents
  answer: Answerer
  hear(frame: Frame, message: AgentMessage): void
}

interface SealedPage {
  page: Page
  uses: number
  hasHttps: boolean
  /** What its browser may have cached. */
  files: Map<string, TapedFile>
  tenant?: Tenant
}

/** It only bounds a wait for something that has gone wrong. */
const MAX_ACTION_TIME: Milliseconds = 20_000
/** Each move of Playwright's clock adds a script to every later document. */
const MAX_USES = 16
const BLANK_PATH = '/__frontcpu-blank'
const BLANK: TapedFile = { status: 200, headers: [['content-type', 'text/html']], body: Buffer.from('') }

const documentsOf = ({ tape }: Journey): string[] =>
  tape.exchanges.filter(({ channel }) => channel === 'browser').map(({ request }) => request.url)

const hasHttps = (journey: Journey): boolean =>
  [...documentsOf(journey), ...journey.tape.files.keys()].some((url) => url.startsWith('https:'))

/** Journeys may share a pool if they have the same start and init scripts. */
export class PagePool {
  /** Each context that is open, with its closing once that has begun. */
  private readonly contexts = new Map<BrowserContext, Promise<void> | undefined>()
  private readonly idle: SealedPage[] = []
  private isClosed = false

  constructor(private readonly browser: ContextMaker) {}

  async use<Result>(tenant: Tenant, play: (page: Page) => Promise<Result>): Promise<Result> {
    const { journey, seed, isTracing, onlooker } = tenant
    const sealed = (!onlooker && (await this.takeIdle(tenant))) || (await this.open(tenant))
    const context = sealed.page.context()
    sealed.tenant = tenant
    for (const [url, file] of journey.tape.files) sealed.files.set(url, file)
    try {
      await context.addInitScript(`__frontcpuAgent.seed = ${seed}; __frontcpuAgent.trace(${isTracing})`)
      const result = await unreported(context, () => play(sealed.page))
      if (!onlooker && ++sealed.uses < MAX_USES && canBeReset(journey)) this.idle.push(sealed)
      return result
    } finally {
      sealed.tenant = undefined
      if (!this.idle.includes(sealed)) await this.discard(context)
    }
  }

  /** Ends every replay that is under way. */
  async close(): Promise<void> {
    this.isClosed = true
    await Promise.all([...this.contexts.keys()].map((context) => this.discard(context)))
  }

  private async discard(context: BrowserContext): Promise<void> {
    const closing = this.contexts.get(context) ?? context.close().catch(() => undefined)
    this.contexts.set(context, closing)
    await closing
    this.contexts.delete(context)
  }

  private async takeIdle(tenant: Tenant): Promise<SealedPage | undefined> {
    const sealed = this.idle.pop()
    if (!sealed) return undefined
    if (suits(sealed, tenant.journey) && (await reset(sealed.page, tenant).catch(() => false))) return sealed
    await this.discard(sealed.page.context())
    return undefined
  }

  private async open({ journey, startsAt, onlooker }: Tenant): Promise<SealedPage> {
    const sealed: Omit<SealedPage, 'page'> & { page?: Page } = {
      uses: 0,
      hasHttps: hasHttps(journey),
      files: new Map(),
    }
    const context = await openSealedContext(
      this.browser,
      // An XHR's reply is read from a blob, which a policy of the page's might forbid.
      { ...journey.start, bypassCSP: true, offline: false },
      async (request) => (request.url.endsWith(BLANK_PATH) ? BLANK : sealed.tenant?.answer(request)),
      sealed.hasHttps,
    )
    this.contexts.set(context, undefined)
    if (this.isClosed) await this.discard(context)
    context.setDefaultTimeout(MAX_ACTION_TIME)
    await context.exposeBinding(TELL, ({ page, frame }, message: AgentMessage) => {
      if (page === sealed.page) sealed.tenant?.hear(frame, message)
    })
    await context.addInitScript(`${KEEP_TRUE_TIME};(${installAgent})();(${replayTraffic})()`)
    await context.clock.pauseAt(startsAt)
    await context.addInitScript([watchWork, seedRandom, traceCallbacks].map((one) => `(${one})()`).join(';'))
    await onlooker?.prepare(context)
    for (const args of journey.initScripts) await Reflect.apply(context.addInitScript, context, args)
    const page = await context.newPage()
    PageEvents.listenTo(page, () => sealed.tenant?.events)
    return Object.assign(sealed, { page })
  }
}

const originOf = ({ tape }: Journey): string => new URL(tape.home).origin

const stateOf = ({ start: { storageState } }: Journey): StorageState =>
  typeof storageState === 'object' ? storageState : { cookies: [], origins: [] }

/** Only a new context can be given databases, or be sure to have nothing of another origin's. */
const canBeReset = (journey: Journey): boolean =>
  stateOf(journey).origins.every((stored) => !Object(stored).indexedDB?.length) &&
  documentsOf(journey).every((url) => url.startsWith(`${originOf(journey)}/`))

/** A dev server may have changed a file between two journeys. */
const suits = (sealed: SealedPage, journey: Journey): boolean =>
  sealed.page.context().pages().length === 1 &&
  (sealed.hasHttps || !hasHttps(journey)) &&
  [...journey.tape.files].every(([url, { body }]) => sealed.files.get(url)?.body.equals(body) ?? true)

/** False where the page has state that could not be cleared. */
async function reset(page: Page, { journey, startsAt }: Tenant): Promise<boolean> {
  const context = page.context()
  const { viewport } = journey.start
  const { cookies, origins } = stateOf(journey)
  const stored = origins.find(({ origin }) => origin === originOf(journey))
  await page.goto(originOf(journey) + BLANK_PATH, { waitUntil: 'commit' })
  const [isClean] = await Promise.all([
    page.evaluate(resetStorage, stored?.localStorage ?? []),
    context.clearCookies().then(() => context.addCookies(cookies)),
    context.clock.setSystemTime(startsAt),
    viewport && page.setViewportSize(viewport),
    page.mouse.move(0, 0),
  ])
  return isClean
}

async function resetStorage(items: { name: string; value: string }[]): Promise<boolean> {
  window.name = ''
  sessionStorage.clear()
  localStorage.clear()
  for (const { name, value } of items) localStorage.setItem(name, value)
  const isDeleted = ({ name = '' }: IDBDatabaseInfo): Promise<boolean> =>
    new Promise((resolve) => {
      const deletion = indexedDB.deleteDatabase(name)
      for (const type of ['success', 'blocked', 'error'])
        deletion.addEventListener(type, () => resolve(type === 'success'))
    })
  // An origin that is not secure has no workers or caches of this kind.
  const [databases, workers, stores] = await Promise.all([
    indexedDB.databases(),
    navigator.serviceWorker?.getRegistrations(),
    globalThis.caches?.keys(),
  ])
  // A service worker may have answered for this page with the app itself, and may still be running.
  return !workers?.length && !stores?.length && (await Promise.all(databases.map(isDeleted))).every(Boolean)
}
