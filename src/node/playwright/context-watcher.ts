import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { BrowserContext, Frame, Page } from '@playwright/test'
import { aroundTestCall, unreported } from '../../hunt/record/test-calls'
import type { Milliseconds } from '../../model/clock'
import { KEEP_TRUE_TIME } from '../../model/true-time'
import {
  DELIVER,
  type Delivery,
  type PageActivity,
  type Patience,
  TESTED_PAGE,
  type TestedPage,
} from '../../page/test-channel'
import { packageFile } from '../server/package-files'
import { type FrontcpuOptions, injectedOptions } from './options'
import { keepOutOfSavedState } from './saved-state'
import { TestRecording } from './test-recording'

const AT_THE_END: Patience = { idle: 2000, most: 8000 }
/** A test may mean to leave in the middle of a request, so only what has just ended is waited for. */
const BEFORE_LEAVING: Patience = { idle: 120, most: 4000 }
/** A page that shows a dialog, or is stuck in a loop, does not answer. */
const LONGEST_ANSWER: Milliseconds = 2000
/** What such a page recorded last is still with it. */
const SILENT: PageActivity = { isAtRest: false, isRecording: false }
const WAYS_TO_LEAVE = ['goto', 'reload', 'goBack', 'goForward', 'close'] as const

/** Records the browser contexts of one worker, into whichever test is running. */
export class ContextWatcher {
  recording = new TestRecording()
  options: FrontcpuOptions | undefined
  /** For a context that is made between tests, as in `beforeAll`. */
  projectOptions: FrontcpuOptions = {}
  private readonly contexts = new Set<BrowserContext>()
  private script: string | undefined

  async watch(context: BrowserContext): Promise<void> {
    keepOutOfSavedState(context)
    const options = this.options ?? this.projectOptions
    if (options.enabled === false) return
    this.recording.usedBrowser = true
    if (this.contexts.has(context)) return
    this.contexts.add(context)
    context.once('close', () => this.contexts.delete(context))
    context.on('page', (page) => this.settleBeforeLeaving(page))
    context.on('request', (request) => {
      if (request.resourceType() === 'script') this.recording.scripts.add(request.url())
    })
    for (const page of context.pages()) this.settleBeforeLeaving(page)
    aroundTestCall(context, 'close', ({ proceed }) => this.settle(context.pages()).then(proceed))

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
    recording.redact(this.options?.redact)
    this.recording = new TestRecording()
    this.options = undefined
    return recording
  }

  /** A held reply is lost with its page, and with it the fault that it would have shown. */
  private settleBeforeLeaving(page: Page): void {
    page.once('crash', () => (this.recording.wasCutShort = true))
    const leaving: Record<(typeof WAYS_TO_LEAVE)[number], (...args: never[]) => Promise<unknown>> = page
    for (const method of WAYS_TO_LEAVE)
      aroundTestCall(leaving, method, ({ proceed }) => this.settle([page], BEFORE_LEAVING).then(proceed))
  }

  private async settle(pages: readonly Page[], patience = AT_THE_END): Promise<void> {
    const frames = pages.flatMap((page) => page.frames())
    const settling = frames.map((frame) => unreported(frame.page(), () => settled(frame, patience)))
    for (const activity of await Promise.all(settling)) {
      if (activity?.isRecording === false) this.recording.wasCutShort = true
      if (activity?.isAtRest === false && patience === AT_THE_END) this.recording.wasBusy = true
    }
  }
}

/** Undefined for a frame that has no recorder, or has gone. */
async function settled(frame: Frame, patience: Patience): Promise<PageActivity | undefined> {
  // A lazy frame has no document to ask until it is scrolled to.
  if (frame.url() === '') return undefined
  const ask = (): Promise<PageActivity | undefined> =>
    frame.evaluate(
      ({ key, ...limits }) =>
        (Reflect.get(globalThis, Symbol.for(key)) as TestedPage | undefined)?.settle(limits),
      { key: TESTED_PAGE, ...patience },
    )
  // If it navigates meanwhile, its next document is asked.
  const answer = ask()
    .catch(ask)
    .catch(() => undefined)
  return Promise.race([answer, sleep(patience.most + LONGEST_ANSWER, SILENT, { ref: false })])
}
