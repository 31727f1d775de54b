import type { LocationQuery, RouteLocationRaw } from 'vue-router'
import type { Severity } from '../../checks/finding'
import type { WriteLine } from '../../analysis/story/refs'
import type { ShownFinding } from '../../analysis/story/shown-findings'
import { sharedParameters } from '../../ui/locations'

export const toneOf = (severity: Severity): 'danger' | 'warning' =>
  severity === 'error' ? 'danger' : 'warning'

export const findingOfWrite = (
  findings: readonly ShownFinding[],
  { placeId, number }: WriteLine,
): ShownFinding | undefined =>
  findings.find(({ example }) => {
    const faulty = example.picture?.older.write
    return faulty?.placeId === placeId && faulty.number === number
  })

/** The findings screen, unfolded at one group, and at one of its examples if that is named. */
export function groupLocation(current: LocationQuery, finding: string, example?: string): RouteLocationRaw {
  return {
    name: 'findings',
    query: { ...sharedParameters(current), instruction: undefined, finding, example },
  }
}
