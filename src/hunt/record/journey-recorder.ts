import { setTimeout as sleep } from 'node:timers/promises'
import type { BrowserContext, BrowserContextOptions, Page, Request, Response } from '@playwright/test'
import type { Milliseconds } from '../../model/clock'
import { pathOf } from '../../model/request-type'
import { KEEP_TRUE_TIME } from '../../model/true-time'
import type { Journey, Step } from '../journey'
import { installAgent, type AgentMessage, TELL } from '../page/agent'
import { recordTraffic } from '../page/record-traffic'
import { wholeReply } from '../tape/request'
import { type TapedExchange, isConnection, isStream, Tape } from '../tape/tape'
import { type StepCall, observeSteps } from './step-calls'
import { aroundTestCall, unreported } from './test-calls'

export const MAX_STEPS = 60
const MAX_REST: Milliseconds = 3000
/** A timeout up to this long is taken for part of a step, as a debounce is. */
export const MAX_STEP_TIMEOUT: Milliseconds = 1000
const POLL: Milliseconds = 20
/** The agent tapes these in the page, where it sees a stream's chunks and a service worker's replies. */
const SEEN_IN_PAGE = ['fetch', 'xhr', 'eventsource', 'websocket', 'ping']

const CODE = ['script', 'stylesheet', 'font']
/** Copying an app's code out of the browser is most of what recording costs, so that is done once for each version. */
const taggedFiles = new Map<string, { etag: string; body: Buffer }>()

/** Records the first page of a context that loads anything: the steps that it is put through, and its tape. */
export class JourneyRecorder {
  readonly tape = new Tape()
  readonly steps: Step[] = []
  private readonly gaps = new Set<string>()
  private readonly initScripts: unknown[][] = []
  private readonly open = new Map<string, TapedExchange>()
  private readonly reading = new Set<Promise<unknown>>()
  private readonly stepStarts: Milliseconds[] = []
  private page: Page | undefined
  private startedAt = Date.now()
  private isOver = false

  private constructor(
    private readonly context: BrowserContext,
    private start: BrowserContextOptions,
    private readonly polls: Set<string>,
  ) {}

  /**
   * `options` are those that the context was made with. It takes seconds to tell that a timeout is a poll, so
   * `polls` keeps those for other loads of the app.
   */
  static async start(
    context: BrowserContext,
    options: BrowserContextOptions = {},
    polls = new Set<string>(),
  ): Promise<JourneyRecorder> {
    const recorder = new JourneyRecorder(context, options, polls)
    await context.exposeBinding(TELL, ({ page }, message: AgentMessage) => {
      if (recorder.isRecording(page)) recorder.hear(message)
    })
    await context.addInitScript(`${KEEP_TRUE_TIME};(${installAgent})();(${recordTraffic})()`)
    recorder.observeSetup(context)
    aroundTestCall(context, 'close', ({ proceed }) => recorder.finish().then(proceed))
    context.on('page', (page) => recorder.observe(page))
    for (const page of context.pages()) recorder.observe(page)
    return recorder
  }

  /** Waits until no request or short timeout is pending, or for three seconds if that never comes. */
  async rest(maxTimeout = MAX_STEP_TIMEOUT): Promise<void> {
    const { page, polls } = this
    const deadline = performance.now() + MAX_REST
    while (page && !page.isClosed() && performance.now() < deadline) {
      const asked = page.mainFrame().evaluate(async () => {
        await globalThis.__frontcpuAgent.idle(false)
        return globalThis.__frontcpuAgent.timers()
      })
      const timers = await Promise.race([asked.catch(() => []), sleep(MAX_REST, [], { ref: false })])
      const isWaiting = [...this.open.values()].some((exchange) => !isConnection(exchange))
      for (const { stack, isRepeating } of timers) if (isRepeating) polls.add(stack)
      if (!isWaiting && timers.every(({ stack, delay }) => polls.has(stack) || delay > maxTimeout)) break
      await sleep(POLL)
    }
    await Promise.race([Promise.all(this.reading), sleep(MAX_REST, undefined, { ref: false })])
  }

  /** Call it before the page closes. It gives nothing if no page was loaded from a server. */
  async finish(): Promise<Journey | undefined> {
    if (!this.isOver) {
      this.notePause(this.steps.length - 1)
      await unreported(this.context, () => this.rest())
      for (const [id, { parts }] of this.open) if (parts.length > 1) this.cutOff(id)
    }
    this.isOver = true
    const { start, initScripts, startedAt, steps, tape } = this
    if (tape.exchanges.length === 0) return undefined
    return { start, initScripts, startedAt, steps, tape, gaps: [...this.gaps] }
  }

  private isRecording(page: Page): boolean {
    return page === this.page && !this.isOver
  }

  private get step(): number {
    return this.steps.length - 1
  }

  private observeSetup(target: BrowserContext | Page): void {
    aroundTestCall(target, 'addInitScript', ({ args, proceed }) => {
      this.initScripts.push(args)
      return proceed()
    })
    for (const name of ['route', 'routeFromHAR'] as const)
      aroundTestCall(target, name, ({ proceed }) => {
        this.tape.isMocked = true
        return proceed()
      })
  }

  private observe(page: Page): void {
    this.observeSetup(page)
    observeSteps(page, (call, proceed) => this.take(page, call, proceed))
    aroundTestCall(page, 'close', async ({ proceed }) => {
      if (page === this.page) await this.finish()
      return proceed()
    })
    const documents = new WeakMap<Request, TapedExchange>()
    page.on('request', (request) => {
      if (!this.isRecording(page)) return
      const [method, url, body] = [request.method(), request.url(), request.postData() ?? '']
      if (request.resourceType() === 'document')
        documents.set(request, this.tape.add({ method, url, body, headers: {} }, 'browser', this.step))
      if (request.resourceType() === 'script' && !this.tape.scriptSteps.has(url))
        this.tape.scriptSteps.set(url, this.step)
    })
    page.on('response', (response) => {
      if (!this.isRecording(page)) return
      if (documents.has(response.request()) && response.frame() === page.mainFrame()) {
        const ofOldDocument = [...this.open.keys()]
        page.once('domcontentloaded', () => ofOldDocument.forEach((id) => this.cutOff(id)))
      }
      // A body is lost if the page has left meanwhile. A replay then asks the server for it.
      const reading = this.copy(response, documents.get(response.request())).catch(() => undefined)
      this.reading.add(reading)
      void reading.then(() => this.reading.delete(reading))
    })
  }

  private async take(page: Page, call: StepCall, proceed: () => Promise<unknown>): Promise<unknown> {
    if (call.method === 'goto') {
      const url = URL.canParse(String(call.args[0]), this.start.baseURL)
        ? new URL(String(call.args[0]), this.start.baseURL).href
        : ''
      call.args = [url]
      if (!this.page && url.startsWith('http')) await unreported(page, () => this.begin(page))
    }
    const isQuestion = call.method === 'evaluate'
    if (this.page && page !== this.page && !isQuestion) this.gaps.add('The steps in a second tab or a popup.')
    if (this.isRecording(page) && this.steps.length === MAX_STEPS && !isQuestion) {
      this.gaps.add(`The steps after the first ${MAX_STEPS}, which is the limit.`)
      await this.finish()
    }
    if (!this.isRecording(page)) return proceed()

    const step = { ...call, code: call.selector && String(page.locator(call.selector)), pause: 0 }
    const startedAt = performance.now()
    const add = (): void => {
      this.stepStarts[this.steps.length] = startedAt
      this.steps.push(step)
    }
    if (!isQuestion) add()
    const result = await proceed().catch((error: unknown) => {
      // The test expected it to fail, or will fail itself. Either way the user did nothing.
      if (this.steps.at(-1) === step && this.step > 0) this.steps.pop()
      throw error
    })
    // Code that returns nothing was run for its effect, such as a scroll.
    if (isQuestion && result === undefined) add()
    // An action waits for its element, so the pause before it lasts until it has been done.
    if (this.steps.at(-1) === step) this.notePause(this.step - 1)
    return result
  }

  private notePause(index: number): void {
    if (index >= 0) this.steps[index].pause = performance.now() - this.stepStarts[index]
  }

  private async begin(page: Page): Promise<void> {
    this.page = page
    const storageState = await this.context.storageState({ indexedDB: true })
    this.start = { ...this.start, storageState, viewport: page.viewportSize() }
    // The test may have set the page's clock.
    this.startedAt = await page.mainFrame().evaluate(() => Date.now())
  }

  private hear(message: AgentMessage): void {
    if (message.kind === 'dialog') this.tape.answers.set(message.text, message.answer)
    if (message.kind === 'shared-worker') this.tape.sharedWorkers.add(pathOf(message.url))
    if (!('id' in message)) return
    if (message.kind === 'request' && /^(?:http|ws)/.test(message.request.url))
      this.open.set(message.id, this.tape.add(message.request, message.channel, this.step))
    const exchange = this.open.get(message.id)
    if (!exchange) return
    if (message.kind === 'part') this.tape.addPart(exchange, message.part, this.step)
    exchange.isAborted = message.kind === 'aborted'
    if (exchange.isAborted || exchange.parts.at(-1)?.kind === 'end') this.open.delete(message.id)
  }

  /** Nothing more will be heard of this request, though its document may have read the whole reply. */
  private cutOff(id: string): void {
    const exchange = this.open.get(id)
    this.open.delete(id)
    if (!exchange || isConnection(exchange) || isStream(exchange)) return
    if (exchange.parts.length > 1) this.tape.addPart(exchange, { kind: 'end' }, this.step)
    else exchange.isAborted = true
  }

  private async copy(response: Response, document: TapedExchange | undefined): Promise<void> {
    const { tape, step } = this
    const url = response.url()
    if (SEEN_IN_PAGE.includes(response.request().resourceType())) {
      tape.hasServiceWorker ||= response.fromServiceWorker()
      tape.isMocked ||= response.fromServiceWorker()
      return this.copyCookies(response)
    }
    if (!url.startsWith('http') || (!document && tape.files.has(url))) return
    const status = response.status() === 304 ? 200 : response.status()
    const read = async (): Promise<Buffer> =>
      status >= 300 && status < 400 ? Buffer.alloc(0) : response.body()
    if (!document) {
      const headers = response.headers()
      // A test's route may change a body and keep its tag.
      const isCode = status === 200 && CODE.includes(response.request().resourceType())
      const etag = isCode && !tape.isMocked ? headers.etag : undefined
      const known = taggedFiles.get(url)
      const body = known && known.etag === etag ? known.body : await read()
      if (etag) taggedFiles.set(url, { etag, body })
      return tape.addFile(url, { status, headers: Object.entries(headers), body })
    }
    document.isAborted = true
    const [headers, bytes] = await Promise.all([response.headersArray(), read()])
    const pairs = headers.map(({ name, value }): [string, string] => [name, value])
    for (const part of wholeReply(url, status, pairs, bytes)) tape.addPart(document, part, step)
    document.isAborted = false
  }

  /** A page cannot see the cookies that a reply sets, so they are read from the browser. */
  private async copyCookies(response: Response): Promise<void> {
    const names = (await response.headerValues('set-cookie')).map((cookie) => cookie.split('=')[0].trim())
    if (names.length === 0) return
    const { origin } = new URL(response.url())
    const cookies = await this.context.cookies()
    const url = (response.request().redirectedFrom() ?? response).url()
    const exchange = this.tape.exchanges.findLast(({ request }) => request.url === url)
    if (exchange)
      exchange.cookies = names.map(
        (name) =>
          cookies.find((cookie) => cookie.name === name) ?? { name, value: '', url: origin, expires: 1 },
      )
  }
}
