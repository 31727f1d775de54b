import type { ProvokeSettings } from '../../model/app-events'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { type OrdinaryKind, ordinaryKindOf } from '../instruction/shown-bar'
import { eventCountsOf } from '../../recording/event-counts'
import { type Coverage, coverageOf } from './coverage'

/** What a recording has, which decides the screens and the words that apply to it. */
export interface Traits {
  pipeline: boolean
  kinds: OrdinaryKind[]
  roots: boolean
  places: boolean
  instructions: boolean
  requests: boolean
  conflicts: boolean
  optimistic: boolean
  inferredUpdates: boolean
  coverage: Coverage
  /** What its last page was last provoked with. */
  provoking: ProvokeSettings | null
  wasProvoked: boolean
}

/** It went through a scheduler, so stages, locks and slots mean something for it. */
export const isPipelined = (row: InstructionRow): boolean =>
  row.kind === 'dispatch' ||
  row.scheduledAt !== null ||
  row.slots !== null ||
  row.resources.length > 0 ||
  row.conflicts.length > 0

export function traitsOf(data: RecordingData): Traits {
  const counts = eventCountsOf(data)
  const has = (...types: string[]): boolean => types.some((type) => counts.has(type))
  const kinds = new Set<OrdinaryKind | null>()
  let [pipeline, optimistic] = [false, false]
  for (const row of data.rows) {
    kinds.add(ordinaryKindOf(row))
    pipeline ||= isPipelined(row)
    optimistic ||= row.appliedAt !== null || row.rolledBackAt !== null
  }
  const change = data.app.provoking.at(-1)
  return {
    provoking: change && data.isOfLastPage(change.time) ? change.settings : null,
    wasProvoked: data.app.provoked.size > 0,
    pipeline,
    kinds: [...kinds].filter((kind) => kind !== null),
    coverage: coverageOf(data),
    roots: has('root.started'),
    places: has('state.write'),
    instructions: data.rows.length > 0,
    requests: has('network.request_sent', 'network.response_received', 'network.phase'),
    conflicts: has('scheduler.conflict_detected'),
    optimistic,
    inferredUpdates: data.app.updates.size > 0,
  }
}
