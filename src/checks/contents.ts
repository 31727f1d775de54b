import type { AppIndex } from '../recording/app-index'
import type { RecordingData } from '../recording/recording-data'
import { isRead } from '../recording/request-meaning'
import type { InstructionRow } from '../recording/row'
import { isHarEntry, isOrderedByPipeline } from './access'

/** What some instruction of a recording may show. */
const TRAITS = {
  resources: ({ resources }) => resources.length > 0,
  locks: ({ conflicts, locks }) => conflicts.length > 0 || Boolean(locks?.length),
  optimistic: (row) => !row.updateInferred && (row.appliedAt ?? row.rolledBackAt) !== null,
  optimisticResources: ({ appliedAt, resources }) => appliedAt !== null && resources.length > 0,
  requests: ({ requests }) => requests.length > 0,
  orderedRequests: (row) => row.requests.some((request) => isOrderedByPipeline(row, request)),
  freeRequests: (row) => row.requests.some((request) => !isOrderedByPipeline(row, request)),
  /** A request that changes something, and one such whose body can be compared. */
  changes: ({ requests, locks }) =>
    locks === null && requests.some((one) => /^P(OST|ATCH)$/.test(one.method ?? '') && !isRead(one)),
  bodies: ({ requests }) => requests.some(({ bodyDigest }) => bodyDigest !== null),
  harEntries: ({ requests }) => requests.at(0)?.attempts.at(0)?.source === 'imported',
  others: (row) => !isHarEntry(row),
} satisfies Record<string, (row: InstructionRow) => boolean>
export type Trait = keyof typeof TRAITS

export function traitsOf(rows: readonly InstructionRow[]): Trait[] {
  return (Object.keys(TRAITS) as Trait[]).filter((trait) => rows.some(TRAITS[trait]))
}

/** Sources that see no state. */
const NO_STATE = new Set(['causes', 'requests', 'sockets', 'interactions'])
const isStateSource = (source: string): boolean => !NO_STATE.has(source)

export interface Contents extends Record<Trait, boolean> {
  /** It was made from a HAR alone. */
  networkLog: boolean
  pushes: boolean
  /** Its requests and writes name their roots, and those are seen rather than guessed. */
  roots: boolean
  tracedRoots: boolean
  /** The app's state is watched, even if nothing was written. */
  writes: boolean
  screen: boolean
  skippedScreen: boolean
  unhookedState: boolean
  skippedWrites: boolean
  /** False where the browser is known to have no Event Timing. */
  timing: boolean
}

/** Where a place's last value was recorded, the quick writes that led up to it are not missed. */
function hasLostWrites({ skipped, places }: AppIndex): boolean {
  let lost = 0
  for (const { writes } of skipped.values()) lost += writes
  if (lost > 0) for (const place of places.values()) lost -= place.skipped
  return lost > 0
}

export function contentsOf({ app, table }: RecordingData, traits: ReadonlySet<Trait>): Contents {
  const has = Object.fromEntries(Object.keys(TRAITS).map((trait) => [trait, traits.has(trait as Trait)]))
  const stateSources = [...app.sources.values()].filter(({ source }) => isStateSource(source))
  const causes = app.sources.get('causes')
  const roots = app.roots.length > 0 || causes?.hooked === true
  return {
    ...(has as Record<Trait, boolean>),
    networkLog: traits.has('harEntries') && !traits.has('others'),
    pushes: table.segments.some(({ kinds }) => kinds.some(({ type }) => isPush(type))),
    roots,
    tracedRoots: roots && causes?.hooked !== false,
    writes: app.writes.length > 0 || stateSources.some(({ hooked }) => hooked),
    screen: app.sources.get('screen')?.hooked === true,
    skippedScreen: app.skipped.has('screen'),
    unhookedState: stateSources.some(({ hooked }) => !hooked),
    skippedWrites: hasLostWrites(app),
    timing: roots && app.sources.get('interactions')?.hooked !== false,
  }
}

export const isPush = (eventType: string): boolean =>
  eventType === 'interrupt.dispatched' || eventType === 'interrupt.deduplicated'
