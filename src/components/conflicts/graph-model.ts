import { byName, shownName } from '../../ui/format'
import { t } from '../../ui/i18n'
import type { ConflictFlow } from '../../analysis/conflicts/conflict-summary'
import type { NameFilter, WaitFilter } from '../../analysis/conflicts/conflict-waits'

export const COLUMNS = ['waiter', 'resource', 'blocker'] as const
type ColumnName = (typeof COLUMNS)[number]

export interface GraphNode {
  id: string
  column: ColumnName
  label: string
  count: number
  filter: WaitFilter
}

export interface GraphLink {
  source: string
  target: string
  label: string
  flow: ConflictFlow
  filter: WaitFilter
}

function nodesOf(flows: readonly ConflictFlow[], column: ColumnName): Map<string | null, GraphNode> {
  const counts = new Map<string | null, number>()
  for (const { side, type, resource, count } of flows) {
    if (side !== (column === 'resource' ? 'waiter' : column)) continue
    const name = column === 'resource' ? resource : type
    counts.set(name, (counts.get(name) ?? 0) + count)
  }
  const named = [...counts.keys()].filter((name) => name !== null).sort(byName)
  return new Map(
    [...named, ...(counts.has(null) ? [null] : [])].map((name) => {
      const filter: NameFilter = name ?? { except: named }
      const label = name === null ? t('conflicts.others') : shownName(name)
      const id = JSON.stringify([column, name])
      return [name, { id, column, label, count: counts.get(name) ?? 0, filter: { [column]: filter } }]
    }),
  )
}

/** Three columns: the types that wait, the resources, and the types that are waited for. */
export function graphOf(flows: readonly ConflictFlow[]): { nodes: GraphNode[]; links: GraphLink[] } {
  const [waiters, resources, blockers] = COLUMNS.map((column) => nodesOf(flows, column))
  const links = flows.flatMap((flow) => {
    const waits = flow.side === 'waiter'
    const type = (waits ? waiters : blockers).get(flow.type)
    const resource = resources.get(flow.resource)
    if (!type || !resource) return []
    return {
      source: waits ? type.id : resource.id,
      target: waits ? resource.id : type.id,
      label: t(`conflicts.flow.${flow.side}`, { type: type.label, resource: resource.label }),
      flow,
      filter: { ...type.filter, ...resource.filter },
    }
  })
  return { nodes: [waiters, resources, blockers].flatMap((column) => [...column.values()]), links }
}
