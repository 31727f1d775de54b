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
  _frontcpuVerdict: undefined
  /** Hunts the test once it has passed. */
  _frontcpuHunt: undefined
}

const watcher = /* @__PURE__ */ new ContextWatcher()
/** The running test's, if it is hunted. */
let hunter: TestHunter | undefined

/** For a `test` of your own: `base.extend(frontcpuFixtures)`. */
export const frontcpuFixtures: Fixtures<
  FrontcpuFixtures,
  object,
  PlaywrightTestArgs & PlaywrightTestOptions,
  PlaywrightWorkerArgs
> = {
  frontcpu: [{}, { option: true }],

  // It asks for no page, so that a test without one starts no browser. Set up first, it is torn down last.
  _frontcpuVerdict: [
    async ({ frontcpu }, use, testInfo) => {
      checkOptions(frontcpu)
      watcher.options = frontcpu
      await use(undefined)
      const recording = await watcher.finish()
      if (frontcpu.enabled !== false && testInfo.status !== 'skipped')
        await judge(recording, frontcpu, testInfo)
    },
    { auto: true, title: 'FrontCPU' },
  ],

  // The hunt has a time limit of its own, and so takes nothing from the test's.
  _frontcpuHunt: [
    async ({ frontcpu, baseURL }, use, testInfo) => {
      hunter = huntSettings(frontcpu) && new TestHunter(frontcpu, baseURL, testInfo)
      await use(undefined)
      const ended = hunter
      hunter = undefined
      await ended?.finish()
    },
    { auto: true, title: 'FrontCPU hunt', timeout: 0 },
  ],

  browser: [
    async ({ browser }, use, { project }) => {
      watcher.projectOptions = (project.use as Partial<FrontcpuFixtures>).frontcpu ?? {}
      const newContext = browser.newContext.bind(browser)
      browser.newContext = async (options) => {
        const context = await newContext(options)
        await hunter?.record(context, { newContext }, options)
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

/** Playwright's `test`, which records each page and fails on what it finds there. */
export const test: TestType<
  PlaywrightTestArgs & PlaywrightTestOptions & FrontcpuFixtures,
  PlaywrightWorkerArgs & PlaywrightWorkerOptions
> = base.extend<FrontcpuFixtures>(frontcpuFixtures)
