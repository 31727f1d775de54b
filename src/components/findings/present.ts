import type { LocationQuery, RouteLocationRaw } from 'vue-router'
import type { Severity } from '../../logging/analysis/findings/finding'
import { sharedParameters } from '../../ui/locations'

export const toneOf = (severity: Severity): 'danger' | 'warning' =>
  severity === 'error' ? 'danger' : 'warning'

/** The findings screen, unfolded at one group, and at one of its examples if that is named. */
export function groupLocation(current: LocationQuery, finding: string, example?: string): RouteLocationRaw {
  return {
    name: 'findings',
    query: { ...sharedParameters(current), instruction: undefined, finding, example },
  }
}
