// Most of a short replay's cost would be a new browser process, and fetching and compiling the app again. So a
// page is used for several replays, and is put back to the journey's start between them.
import type { BrowserContext, Frame, Page } from '@playwright/test'
import type { Milliseconds } from '../../model/clock'
import { KEEP_TRUE_TIME } from '../../model/true-time'
import type { Journey } from '../journey'
import { type AgentMessage, installAgent, TELL } from '../page/agent'
import { replayTraffic } from '../page/replay-traffic'
import { seedRandom, traceCallbacks, watchWork } from '../page/watch-work'
import type { Onlooker } from '../result'
import { type Answerer, type ContextMaker, openSealedContext } from './sealed-context'

export interface PageOptions {
  /** It has another time and other random numbers, to bring out what depends on those. */
  isShaken?: boolean
  /** Its requests' stacks go back through `then`, which slows the app down. */
  isTracing?: boolean
  onlooker?: Onlooker
}

/** The replay that has a page for now. */
export interface Tenant {
  answer: Answerer
  hear(frame: Frame, message: AgentMessage): void
}

interface SealedPage {
  page: Page
  kind: string
  uses: number
  tenant?: Tenant
}

/** It only bounds a wait for something that has gone wrong. */
const MAX_ACTION_TIME: Milliseconds = 20_000
/** Each move of Playwright's clock adds a script to every later document. */
const MAX_USES = 12
const SHAKEN_START: Milliseconds = 67_123
const BLANK_PATH = '/__frontcpu-blank'
const BLANK = {
  status: 200,
  headers: [['content-type', 'text/html']] as [string, string][],
  body: Buffer.from(''),
}

export class PagePool {
  /** Each context that is open, with its closing once that has begun. */
  private readonly contexts = new Map<BrowserContext, Promise<void> | undefined>()
  private readonly idle: SealedPage[] = []
  private readonly origin: string
  private readonly documents: string[]
  private isClosed = false

  constructor(
    private readonly browser: ContextMaker,
    private readonly journey: Journey,
    private readonly seed: number,
  ) {
    const { home, exchanges } = journey.tape
    this.origin = new URL(home).origin
    this.documents = exchanges
      .filter(({ channel }) => channel === 'browser')
      .map(({ request }) => request.url)
  }

  async use<Result>(
    options: PageOptions,
    tenant: Tenant,
    play: (page: Page) => Promise<Result>,
  ): Promise<Result> {
    const kind = options.isTracing ? 'tracing' : 'plain'
    const isShared = !options.isShaken && !options.onlooker
    const sealed = (isShared && (await this.takeIdle(kind))) || (await this.open(kind, options))
    sealed.tenant = tenant
    try {
      const result = await play(sealed.page)
      if (isShared && ++sealed.uses < MAX_USES) this.idle.push(sealed)
      return result
    } finally {
      sealed.tenant = undefined
      if (!this.idle.includes(sealed)) await this.discard(sealed.page.context())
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

  private async takeIdle(kind: string): Promise<SealedPage | undefined> {
    const index = this.idle.findIndex((one) => one.kind === kind)
    const [sealed] = index < 0 ? [] : this.idle.splice(index, 1)
    if (!sealed || (await this.reset(sealed.page).catch(() => false))) return sealed
    await this.discard(sealed.page.context())
    return undefined
  }

  /** False where the page has state that only a new context would be sure to be without. */
  private async reset(page: Page): Promise<boolean> {
    const { start, startedAt } = this.journey
    const context = page.context()
    const state = typeof start.storageState === 'object' ? start.storageState : undefined
    const stored = state?.origins.find(({ origin }) => origin === this.origin)
    const hasDatabases = Object(stored).indexedDB?.length > 0
    if (
      hasDatabases ||
      context.pages().length > 1 ||
      !this.documents.every((url) => url.startsWith(`${this.origin}/`))
    )
      return false
    await page.goto(this.origin + BLANK_PATH, { waitUntil: 'commit' })
    const [isClean] = await Promise.all([
      page.evaluate(resetStorage, stored?.localStorage ?? []),
      context.clearCookies().then(() => context.addCookies(state?.cookies ?? [])),
      context.clock.setSystemTime(startedAt),
      start.viewport && page.setViewportSize(start.viewport),
      page.mouse.move(0, 0),
    ])
    return isClean
  }

  private async open(kind: string, { isShaken, isTracing, onlooker }: PageOptions): Promise<SealedPage> {
    const { start, startedAt, tape, initScripts } = this.journey
    const sealed: Partial<SealedPage> = { kind, uses: 0 }
    const context = await openSealedContext(
      this.browser,
      // An XHR's reply is read from a blob, which a policy of the page's might forbid.
      { ...start, bypassCSP: true, offline: false },
      async (request) => (request.url === this.origin + BLANK_PATH ? BLANK : sealed.tenant?.answer(request)),
      [...this.documents, ...tape.files.keys()].some((url) => url.startsWith('https:')),
    )
    this.contexts.set(context, undefined)
    if (this.isClosed) await this.discard(context)
    context.setDefaultTimeout(MAX_ACTION_TIME)
    await context.exposeBinding(TELL, ({ page, frame }, message: AgentMessage) => {
      if (page === sealed.page) sealed.tenant?.hear(frame, message)
    })
    await context.addInitScript(`${KEEP_TRUE_TIME};(${installAgent})();(${replayTraffic})()`)
    await context.clock.pauseAt(startedAt + (isShaken ? SHAKEN_START : 0))
    const seed = this.seed + (isShaken ? 1 : 0)
    await context.addInitScript(
      `(${watchWork})();(${seedRandom})(${seed});${isTracing ? `(${traceCallbacks})()` : ''}`,
    )
    await onlooker?.prepare(context)
    for (const args of initScripts) await Reflect.apply(context.addInitScript, context, args)
    return Object.assign(sealed, { page: await context.newPage(), kind, uses: 0 })
  }
}

async function resetStorage(items: { name: string; value: string }[]): Promise<boolean> {
  window.name = ''
  sessionStorage.clear()
  localStorage.clear()
  for (const { name, value } of items) localStorage.setItem(name, value)
  // An origin that is not secure has no workers or caches of this kind.
  const kept = await Promise.all([
    indexedDB.databases(),
    navigator.serviceWorker?.getRegistrations(),
    globalThis.caches?.keys(),
  ])
  return kept.every((list) => !list?.length)
}
