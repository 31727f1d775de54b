import { entryOf, highest } from '../../model/collections'
import { type InstructionRef, refOf } from '../shared/instruction-bar'
import type { Outcomes } from './replay'
import type { Demand } from './workload'

export interface Overlap {
  resource: string
  other: Demand
}

export interface Races {
  /** Instructions that would start before an earlier, conflicting one has ended, and did not before. */
  count: number
  resources: { resource: string; count: number; example: [InstructionRef, InstructionRef] }[]
}

const MAX_RESOURCES = 5

/** The instructions that started before an earlier one on their resource had ended, one of the two writing. */
export function findOverlaps(workload: readonly Demand[], { start, end }: Outcomes): Map<Demand, Overlap> {
  const overlaps = new Map<Demand, Overlap>()
  // For each resource, this keeps the user and the writer that end last, of those that have arrived.
  const latest = new Map<string, { user?: Demand; writer?: Demand }>()
  for (const demand of workload) {
    if (Number.isNaN(start[demand.index])) continue
    const outlasts = (other: Demand | undefined): boolean => !other || end[demand.index] > end[other.index]
    for (const { id, mode } of demand.locks) {
      const known = entryOf(latest, `${demand.row.pipeline} ${id}`, () => ({}))
      const other = mode === 'read' ? known.writer : known.user
      if (other && end[other.index] > start[demand.index]) overlaps.set(demand, { resource: id, other })
      if (outlasts(known.user)) known.user = demand
      if (mode !== 'read' && outlasts(known.writer)) known.writer = demand
    }
  }
  return overlaps
}

export function newRaces(
  counted: readonly Demand[],
  before: Map<Demand, Overlap>,
  after: Map<Demand, Overlap>,
): Races {
  const byResource = new Map<string, Races['resources'][number]>()
  let count = 0
  for (const demand of counted) {
    const overlap = after.get(demand)
    if (!overlap || before.has(demand)) continue
    const { resource, other } = overlap
    const example: [InstructionRef, InstructionRef] = [refOf(other.row), refOf(demand.row)]
    entryOf(byResource, resource, () => ({ resource, count: 0, example })).count++
    count++
  }
  return { count, resources: highest(byResource.values(), MAX_RESOURCES, (entry) => entry.count) }
}
