import { racesOf } from '../../races'
import type { Rule } from '../../rule'
import { lacksRaces } from '../../write-order'
import { onResources } from './on-resources'

export const clobberedUpdate: Rule = {
  kind: 'clobbered-update',
  severity: 'error',
  lacks(contents) {
    if (!contents.optimistic)
      return contents.writes || contents.roots ? lacksRaces(contents) : { missing: 'optimistic' }
    return contents.optimisticResources ? undefined : { missing: 'someResources', partly: true }
  },
  inspect(scene) {
    const resources = onResources(scene)
    return { row: resources, root: (root) => racesOf(scene, root, 'clobbered-update') }
  },
}
