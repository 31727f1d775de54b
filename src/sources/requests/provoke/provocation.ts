import { pageWide } from '../../../model/page-wide'
import type { EventOwner } from '../../../capture/event-owner'
import type { ProvokeMode } from '../../../model/app-events'
import type { Milliseconds } from '../../../model/clock'
import type { RequestDescription } from '../request-description'

export const PROVOKED_ERROR = {
  status: 500,
  statusText: 'Internal Server Error',
  type: 'application/json',
  body: '{"message":"Provoked by FrontCPU"}',
} as const

export interface Provocation {
  readonly mode: ProvokeMode
  readonly delay: Milliseconds
  /** Call when the reply has come. False if the app may have it now; else `release` is called in a later task. */
  hold(release: () => void): boolean
  /** `wasHandled` means that the app has had the body or a failure, and did not cancel. */
  end(wasHandled: boolean): void
}

export interface Provoker {
  begin(request: RequestDescription, requestId: string, owner: () => EventOwner): Provocation | undefined
}

interface Provoking {
  /** Set while provoking is on. */
  provoker: Provoker | undefined
  /** For each reply that is being held: what lets it go. */
  held: Set<() => void>
}

export const provoking = /* @__PURE__ */ pageWide<Provoking>('provoking', () => ({
  provoker: undefined,
  held: new Set(),
}))
