// What the Playwright fixture and the recorder that it injects say to each other. All of it is JSON.
import type { ProvokeSettings } from '../model/app-events'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'

export const DELIVER = '__frontcpuDeliver'
export const TESTED_PAGE = 'frontcpu.tested-page'

export interface InjectedOptions {
  provoke: ProvokeSettings | null
  routes?: readonly string[]
}

export interface Delivery {
  /** Differs for each load of each frame. */
  load: string
  origin: string
  /** Redacted, with its buffer in base64. */
  segment?: { buffer: string; text: string }
  dropped: number
  time: EpochMilliseconds
  /** It is still `about:blank`, and has done nothing. */
  isBlank: boolean
  /** The Vite plugin has transformed its code. */
  isTraced: boolean
  isProvoked: boolean
}

export interface Patience {
  /** For its roots to go idle, since the last reply was let go. */
  idle: Milliseconds
  /** In all. A page that polls may never be without a held reply. */
  most: Milliseconds
}

export interface PageActivity {
  isAtRest: boolean
  isRecording: boolean
}

export interface TestedPage {
  /** Waits for held replies and what follows from them, and until all that was recorded is with the fixture. */
  settle(patience: Patience): Promise<PageActivity>
}
