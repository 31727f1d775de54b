import { racesOf } from '../../races'
import type { Rule } from '../../rule'
import { lacksRaces } from '../../write-order'
import { onResources } from './on-resources'
import { onServer } from './on-server'

/** Something older landed after something newer: in a place, on a pipeline's resource, or on the server. */
export const staleWrite: Rule = {
  kind: 'stale-write',
  severity: 'error',
  lacks(contents) {
    if (contents.writes) return lacksRaces(contents)
    if (contents.resources) return undefined
    return contents.requests ? { missing: 'onlySaves', partly: true } : { missing: 'resources' }
  },
  inspect(scene) {
    const [resources, server] = [onResources(scene), onServer(scene)]
    return {
      row: (row) => resources(row) ?? server(row),
      root: (root) => racesOf(scene, root, 'stale-write'),
    }
  },
}
