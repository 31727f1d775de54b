import type { RequestKind } from '../analysis/network/request-list'

export const REQUEST_KINDS: readonly RequestKind[] = [
  'open',
  'failed',
  'retried',
  'reused',
  'new-connection',
  'unended',
  'interrupted',
]

/** A request that has been in one phase this long is stuck. */
export const STUCK_MS = 1000
