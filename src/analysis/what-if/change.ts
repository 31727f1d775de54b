import { checkStrategy } from '../../cpu/check-definition'
import type { SchedulingStrategy } from '../../model/events'

export interface WhatIfChange {
  slots?: number
  /** `pattern` is a resource id, in which `*` stands for any text. */
  resource?: { pattern: string; strategy: SchedulingStrategy }
  /** Divides the type's time in EX by `factor`. */
  faster?: { type: string; factor: number }
}

export function isChange({ slots, resource, faster }: WhatIfChange): boolean {
  return (slots ?? resource ?? faster) !== undefined
}

export function checkChange({ slots, resource, faster }: WhatIfChange): void {
  if (slots !== undefined && !(slots >= 1))
    throw new RangeError(`The concurrency limit must be 1 or more, not ${slots}.`)
  if (faster && !(faster.factor > 0))
    throw new RangeError(`The speed-up must be above 0, not ${faster.factor}.`)
  if (resource) checkStrategy(resource.strategy)
}
