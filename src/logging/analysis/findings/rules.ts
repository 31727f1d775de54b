import { clobberedUpdate } from './kinds/clobbered-update'
import { convoy } from './kinds/convoy'
import { duplicateExecution } from './kinds/duplicate-execution'
import { lateSuccess } from './kinds/late-success'
import { staleWrite } from './kinds/stale-write'
import { stuck } from './kinds/stuck'
import { unsafeRetry } from './kinds/unsafe-retry'
import type { Rule } from './rule'

/** The most harmful first: wrong data that stays, then work done twice, then lost time. */
export const RULES: readonly Rule[] = [
  staleWrite,
  clobberedUpdate,
  lateSuccess,
  duplicateExecution,
  unsafeRetry,
  stuck,
  convoy,
]
