// A request is recorded once: by its sender if that is a pipeline, and otherwise by the outermost watcher.
import { pageWide } from '../../model/page-wide'
import type { EventOwner } from '../event-owner'

/** A request that its sender records, so that a watcher only has to provoke it. */
export interface RecordedRequest {
  requestId: string
  owner?: unknown
}

/** Without a `request`, a watcher further up the chain has it. */
export type Hiding = { request?: RecordedRequest } | undefined

const unwatched = /* @__PURE__ */ pageWide('unwatched', () => ({
  /** Set while code runs whose requests are not to be recorded. */
  running: undefined as Hiding,
  /** Made once something watches requests. Until then nothing needs to be counted. */
  byCorrelationId: undefined as Map<string, { request: RecordedRequest; underWay: number }> | undefined,
}))

export function noteUnwatched(): void {
  unwatched().byCorrelationId ??= new Map()
}

function hiddenBy(correlationId: string): Hiding {
  const { running, byCorrelationId } = unwatched()
  return running ?? byCorrelationId?.get(correlationId)
}

export function isUnwatched(correlationId = ''): boolean {
  return hiddenBy(correlationId) !== undefined
}

/** What the sender of a hidden request calls it. */
export function recordedElsewhere(correlationId = ''): { requestId: string; owner: EventOwner } | undefined {
  const request = hiddenBy(correlationId)?.request
  return request?.owner ? { requestId: request.requestId, owner: request.owner as EventOwner } : undefined
}

/** Hides the requests that start from now on. Give what it returns to `unhide`. */
export function hide(request?: RecordedRequest): Hiding {
  const outer = unwatched().running
  unwatched().running = { request }
  return outer
}

export function unhide(outer: Hiding): void {
  unwatched().running = outer
}

/** Hides the requests that carry this id, since an HTTP client may start its request later. Returns the undo. */
export function hideCorrelated(correlationId: string, request: RecordedRequest): (() => void) | undefined {
  const { byCorrelationId } = unwatched()
  if (!byCorrelationId || !correlationId) return undefined
  const hidden = byCorrelationId.get(correlationId) ?? { request, underWay: 0 }
  hidden.request = request
  hidden.underWay++
  byCorrelationId.set(correlationId, hidden)
  return () => void (--hidden.underWay === 0 && byCorrelationId.delete(correlationId))
}
