import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { BrowserContext, Frame, Page } from '@playwright/test'
import type { Milliseconds } from '../../model/clock'
import { TRUE_TIME } from '../../model/true-time'
import {
  DELIVER,
  type Delivery,
  type PageActivity,
  TESTED_PAGE,
  type TestedPage,
} from '../../page/test-channel'
import { packageFile } from '../server/package-files'
import { type FrontcpuOptions, injectedOptions } from './options'
import { TestRecording } from './test-recording'

interface Patience {
  /** For the page's roots to go idle, since the last reply was let go. */
  idle: Milliseconds
  /** In all. A page that polls may never be without a held reply. */
  most: Milliseconds
}

const AT_THE_END: Patience = { idle: 2000, most: 8000 }
/** A test may mean to leave in the middle of a request, so only what has just ended is waited for. */
const BEFORE_LEAVING: Patience = { idle: 120, most: 4000 }
const POLL: Milliseconds = 20
/** A page that shows a dialog, or is stuck in a loop, does not answer. */
const LONGEST_ANSWER: Milliseconds = 5000
const KEEP_TRUE_TIME = `globalThis[Symbol.for('${TRUE_TIME}')] ??= { Date, performance, setTimeout }`
const WAYS_TO_LEAVE = ['goto', 'reload', 'goBack', 'goForward', 'close'] as const

/** Records the browser contexts of one worker, into whichever test is running. */
export class ContextWatcher {
  recording = new TestRecording()
  /** The running test's. */
  options: FrontcpuOptions | undefined
  /** For a context that is made between tests, as in `beforeAll`. */
  projectOptions: FrontcpuOptions = {}
  private readonly contexts = new Set<BrowserContext>()
  private script: string | undefined

  async watch(context: BrowserContext): Promise<void> {
    const options = this.options ?? this.projectOptions
    if (options.enabled === false) return
    this.recording.usedBrowser = true
    if (this.contexts.has(context)) return
    this.contexts.add(context)
    context.once('close', () => this.contexts.delete(context))
    context.on('page', (page) => this.settleBeforeLeaving(page))
    for (const page of context.pages()) this.settleBeforeLeaving(page)
    before(context, 'close', () => this.settle(context.pages()))

    this.script ??= readFileSync(packageFile('dist/page/injected.js'), 'utf8')
    await context.exposeFunction(DELIVER, (delivery: Delivery) => this.recording.add(delivery))
    await context.addInitScript(
      `(() => {${KEEP_TRUE_TIME};${this.script}\n;injected(${JSON.stringify(injectedOptions(options))})})()`,
    )
  }

  /** Ends the test's recording, once its pages have come to rest. */
  async finish(): Promise<TestRecording> {
    await this.settle([...this.contexts].flatMap((context) => context.pages()))
    const { recording } = this
    this.recording = new TestRecording()
    this.options = undefined
    return recording
  }

  /** A held reply is lost with its page, and with it the fault that it would have shown. */
  private settleBeforeLeaving(page: Page): void {
    for (const method of WAYS_TO_LEAVE) before(page, method, () => this.settle([page], BEFORE_LEAVING))
  }

  private async settle(pages: readonly Page[], patience = AT_THE_END): Promise<void> {
    const start = performance.now()
    for (let lastHeld = start; ; await sleep(POLL)) {
      const answers = await Promise.all(pages.flatMap((page) => page.frames()).map(activityOf))
      const activities = answers.filter((activity) => activity !== undefined)
      const now = performance.now()
      if (activities.some(({ isRecording }) => !isRecording)) this.recording.wasCutShort = true
      if (activities.some(({ heldReplies }) => heldReplies > 0)) lastHeld = now
      else if (activities.every(({ isIdle }) => isIdle)) return
      if (now - lastHeld < patience.idle && now - start < patience.most) continue
      if (patience === AT_THE_END) this.recording.wasBusy = true
      return
    }
  }
}

/** Undefined for a frame that has no recorder, or has gone. */
async function activityOf(frame: Frame): Promise<PageActivity | undefined> {
  // A lazy frame has no document to ask until it is scrolled to.
  if (frame.url() === '') return undefined
  const answer = frame.evaluate(
    (key) => (Reflect.get(globalThis, Symbol.for(key)) as TestedPage | undefined)?.deliver(),
    TESTED_PAGE,
  )
  return Promise.race([answer.catch(() => undefined), sleep(LONGEST_ANSWER, undefined, { ref: false })])
}

function before<Name extends string>(
  target: Record<Name, (...all: never) => Promise<unknown>>,
  name: Name,
  first: () => Promise<void>,
): void {
  const original = target[name]
  target[name] = async (...all) => {
    await first()
    return Reflect.apply(original, target, all)
  }
}
