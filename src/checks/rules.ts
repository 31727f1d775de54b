import { clobberedUpdate } from './rules/clobbered-update'
import { convoy } from './rules/convoy'
import { doubleSubmit } from './rules/double-submit'
import { duplicateExecution } from './rules/duplicate-execution'
import { duplicateRequest } from './rules/duplicate-request'
import { lateSuccess } from './rules/late-success'
import { leftPending } from './rules/left-pending'
import { nPlusOne } from './rules/n-plus-one'
import { requestStorm } from './rules/request-storm'
import { rollbackStorm } from './rules/rollback-storm'
import { slowInteraction } from './rules/slow-interaction'
import { staleWrite } from './rules/stale-write'
import { stall } from './rules/stall'
import { stuck } from './rules/stuck'
import { unhandledFailure } from './rules/unhandled-failure'
import { unsafeRetry } from './rules/unsafe-retry'
import { waterfall } from './rules/waterfall'
import type { Rule } from './rule'

/** The most harmful first: wrong data that stays, then work done twice, then lost time. */
export const RULES: readonly Rule[] = [
  staleWrite,
  clobberedUpdate,
  lateSuccess,
  doubleSubmit,
  duplicateExecution,
  unsafeRetry,
  leftPending,
  unhandledFailure,
  stuck,
  convoy,
  requestStorm,
  rollbackStorm,
  stall,
  slowInteraction,
  nPlusOne,
  waterfall,
  duplicateRequest,
]
