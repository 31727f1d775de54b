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

export const STUCK_MS = 1000
