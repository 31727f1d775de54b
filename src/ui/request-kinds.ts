import type { RequestKind } from '../logging/analysis/request-list'

export const REQUEST_KINDS: readonly RequestKind[] = [
  'open',
  'failed',
  'retried',
  'reused',
  'new-connection',
  'unended',
]
