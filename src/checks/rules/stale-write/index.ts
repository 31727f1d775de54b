import type { Rule } from '../../rule'
import { lacksWrites } from '../../write-order'
import { onPlaces } from './on-places'
import { onResources } from './on-resources'
import { onServer } from './on-server'

/** Something older landed after something newer: in a place, on a pipeline's resource, or on the server. */
export const staleWrite: Rule = {
  kind: 'stale-write',
  severity: 'error',
  lacks(contents) {
    if (contents.writes) return lacksWrites(contents)
    if (contents.resources) return undefined
    return contents.requests ? { missing: 'onlySaves', partly: true } : { missing: 'resources' }
  },
  inspect(scene) {
    const [resources, places] = [onResources(scene), onPlaces(scene)]
    const server = onServer(scene, places)
    return { row: (row) => resources(row) ?? server(row), write: places }
  },
}
