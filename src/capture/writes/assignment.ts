import { SiteFlag } from '../../model/sites'
import { callTimer } from '../causes/call-timer'
import { context } from '../causes/context'
import { type Site, siteOf } from '../causes/sites'
import { rawOf } from './differences'

/** The last assignment may have been to a plain object, and this write a library's own, so the two must fit. */
function fittingAssignment(value: unknown, key: string | undefined): Site | undefined {
  const { reached, assigned } = context()
  const site = siteOf(reached)
  if (!site || !(site.flags & SiteFlag.Assigns)) return undefined
  if (
    (typeof value === 'number' && !(site.flags & SiteFlag.NotANumber)) ||
    site.flags & SiteFlag.HidesValue
  ) {
    const { name, flags } = site
    const mayBeRef = (flags & SiteFlag.MayBeRef) !== 0
    if (
      key === undefined ? mayBeRef : name.endsWith(key) || name.endsWith(']') || (mayBeRef && key === 'value')
    )
      return site
  }
  return Object.is(assigned, value) || Object.is(rawOf(assigned), rawOf(value)) ? site : undefined
}

/** The app's assignment that is putting `value` under `key` now, if one is. A ref has no key. */
export function takeAssignment(value: unknown, key: string | undefined): Site | undefined {
  const site = fittingAssignment(value, key)
  const state = context()
  if (!site || state.reached === undefined) return undefined
  // A handler may be one assignment, and make no call.
  if (callTimer().callsLeft > 0) callTimer().reached(state.reached)
  state.claimed = state.reached
  state.reached = state.assigned = undefined
  return site
}

/** For a write that goes on to a setter or a ref, where its key is no longer known. */
export function passAssignmentOn(value: unknown, key: string): void {
  if (fittingAssignment(value, key)) context().assigned = value
}
