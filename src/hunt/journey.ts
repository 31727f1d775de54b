import type { BrowserContextOptions } from '@playwright/test'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { Tape } from './tape/tape'

/** One call of Playwright's, such as `page.locator(selector).fill('tea')` or `page.keyboard.press('Enter')`. */
export interface Step {
  on: 'page' | 'locator' | 'keyboard' | 'mouse'
  method: string
  /** Playwright's own selector, for a step on a locator. */
  selector?: string
  /** The same as code: `getByRole('button')`. */
  code?: string
  args: unknown[]
  /** How long the recorded user waited before the next step. */
  pause: Milliseconds
}

/** What a user did in one page, and what the servers replied. Its first step is the page's load. */
export interface Journey {
  /** The options of its browser context, with the cookies and storage that it began with. */
  start: BrowserContextOptions
  /** The arguments of each `addInitScript` that the page ran under. */
  initScripts: unknown[][]
  /** By the page's own clock. */
  startedAt: EpochMilliseconds
  steps: Step[]
  tape: Tape
  /** What the recording could not take in, each as a sentence. */
  gaps: string[]
}
