import { SiteFlag } from '../../model/sites'
import { context } from '../causes/context'
import { UNSEEN } from '../causes/runtime'
import { type Site, siteOf } from '../causes/sites'
import { rawOf } from './differences'

/**
 * The app's assignment that is putting `value` under `key` now, if one is. The last assignment may have been to a
 * plain object, and this write a library's own, so it must fit.
 */
export function takeAssignment(value: unknown, key: string | undefined): Site | undefined {
  const state = context()
  const site = siteOf(state.assignment)
  if (!site) return undefined
  if (site.flags & SiteFlag.Destructures) return site
  const fits =
    state.assigned === UNSEEN
      ? key === undefined || site.name.endsWith(key) || site.name.endsWith(']')
      : Object.is(state.assigned, value) || Object.is(rawOf(state.assigned), rawOf(value))
  if (!fits) return undefined
  state.assignment = state.assigned = undefined
  return site
}
