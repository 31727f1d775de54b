import {
  test as base,
  type Fixtures,
  type PlaywrightTestArgs,
  type PlaywrightWorkerArgs,
  type PlaywrightWorkerOptions,
  type PlaywrightTestOptions,
  type TestType,
} from '@playwright/test'
import { ContextWatcher } from './context-watcher'
import { judge } from './judge'
import { checkOptions, type FrontcpuOptions, huntSettings } from './options'
import { TestHunter } from './test-hunter'

export { expect } from '@playwright/test'
export type { FrontcpuOptions, KnownFinding } from './options'

export interface FrontcpuFixtures {
  /** Set it with `test.use`, or under `use` in the config. */
  frontcpu: FrontcpuOptions
  _frontcpuReplay: undefined
  _frontcpuVerdict: undefined
  /** Hunts the test once it has passed. */
  _frontcpuHunt: undefined
}

const watcher = /* @__PURE__ */ new ContextWatcher()
/** The running test's, unless it is never to be replayed. */
let hunter: TestHunter | undefined
/** The contexts that are made once the test's own code has ended are those of replays. */
let isTestRunning = false

/** For a `test` of your own: `base.extend(frontcpuFixtures)`. */
export const frontcpuFixtures: Fixtures<
  FrontcpuFixtures,
  object,
  PlaywrightTestArgs & PlaywrightTestOptions,
  PlaywrightWorkerArgs
> = {
  frontcpu: [{}, { option: true }],

  // Any test may meet such a conflict, and its code runs only once, so each test's journeys are recorded.
  _frontcpuReplay: [
    async ({ frontcpu, baseURL }, use, testInfo) => {
      checkOptions(frontcpu)
      hunter = TestHunter.for(frontcpu, baseURL, testInfo)
      await use(undefined)
      await hunter?.settleUndecided()
    },
    { auto: true, title: 'FrontCPU replay', timeout: 0 },
  ],

  // It asks for no page, so that a test without one starts no browser. It is torn down after all that do.
  _frontcpuVerdict: [
    async ({ frontcpu }, use, testInfo) => {
      watcher.options = frontcpu
      await use(undefined)
      const recording = await watcher.finish()
      if (frontcpu.enabled !== false && testInfo.status !== 'skipped')
        await judge(recording, frontcpu, testInfo, hunter?.undecided)
    },
    { auto: true, title: 'FrontCPU' },
  ],

  // The hunt has a time limit of its own, and so takes nothing from the test's.
  _frontcpuHunt: [
    async ({ frontcpu }, use) => {
      isTestRunning = true
      await use(undefined)
      isTestRunning = false
      if (huntSettings(frontcpu)) await hunter?.finish()
    },
    { auto: true, title: 'FrontCPU hunt', timeout: 0 },
  ],

  browser: [
    async ({ browser }, use, { project }) => {
      watcher.projectOptions = (project.use as Partial<FrontcpuFixtures>).frontcpu ?? {}
      const newContext = browser.newContext.bind(browser)
      browser.newContext = async (options) => {
        const context = await newContext(options)
        if (isTestRunning) await hunter?.record(context, { newContext }, options)
        await watcher.watch(context)
        return context
      }
      await use(browser)
    },
    { scope: 'worker', box: true },
  ],

  // These two may come from elsewhere than `browser`, as a persistent context does.
  context: [
    async ({ context }, use) => {
      await hunter?.record(context, context.browser())
      await watcher.watch(context)
      await use(context)
    },
    { scope: 'test', box: true },
  ],
  page: [
    async ({ page }, use) => {
      await watcher.watch(page.context())
      await use(page)
    },
    { scope: 'test', box: true },
  ],
}

export const test: TestType<
  PlaywrightTestArgs & PlaywrightTestOptions & FrontcpuFixtures,
  PlaywrightWorkerArgs & PlaywrightWorkerOptions
> = base.extend<FrontcpuFixtures>(frontcpuFixtures)
