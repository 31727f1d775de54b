import { clobberedUpdate } from './kinds/clobbered-update'
import { convoy } from './kinds/convoy'
import { doubleSubmit } from './kinds/double-submit'
import { duplicateExecution } from './kinds/duplicate-execution'
import { duplicateRequest } from './kinds/duplicate-request'
import { lateSuccess } from './kinds/late-success'
import { leftPending } from './kinds/left-pending'
import { nPlusOne } from './kinds/n-plus-one'
import { requestStorm } from './kinds/request-storm'
import { rollbackStorm } from './kinds/rollback-storm'
import { slowInteraction } from './kinds/slow-interaction'
import { staleWrite } from './kinds/stale-write'
import { stall } from './kinds/stall'
import { stuck } from './kinds/stuck'
import { unsafeRetry } from './kinds/unsafe-retry'
import { waterfall } from './kinds/waterfall'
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
