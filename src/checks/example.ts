import type { ProvokeSettings } from '../model/app-events'
import type { CallSource } from '../model/call-source'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { Proof } from '../model/proof'
import { RootRow } from '../recording/app-rows'
import type { Position } from '../recording/event-table'
import type { RecordingData } from '../recording/recording-data'
import type { TimeRange } from '../recording/scope'
import { callChainOf } from './call-chain'
import {
  type Actor,
  actorsOf,
  type Facts,
  type Fault,
  type Remedy,
  type StepName,
  timeOf,
  type Variant,
} from './fault'
import type { FindingKind } from './rule'

const MAX_LANES = 6

export interface EvidenceLane extends TimeRange {
  id: string
  /** An instruction's type, or a root in words: `click button Save`. */
  type: string
  isRoot: boolean
  acquired: EpochMilliseconds
  ended: boolean
}

export interface Example {
  /** The same whenever this fault is found. */
  findingId: string
  id: string
  time: EpochMilliseconds
  faultTime: EpochMilliseconds
  variant: Variant
  remedy: Remedy
  facts: Facts
  inferred: boolean
  provoked: ProvokeSettings | null
  proof?: Proof
  /** The line that one would edit. */
  callSource: CallSource | null
  /** The app's calls, from the handler to the request or the write. Empty where only one line is known. */
  callChain: CallSource[]
  cost: Milliseconds | null
  /** The faulty one first. */
  rootIds: string[]
  place: { id: string; name: string } | null
  /** The positions of two writes to `place`. The one with the older cause came last, and is the fault. */
  race: { placeId: string; older: Position; newer: Position } | null
  lanes: EvidenceLane[]
  omittedLanes: number
  moments: { lane: number; time: EpochMilliseconds; step: StepName; fault: boolean }[]
}

const nameOf = (actor: Actor): string => (actor instanceof RootRow ? actor.name : actor.type || actor.id)

export const typeOf = (fault: Fault): string =>
  fault.type ?? fault.rows.at(0)?.type ?? nameOf(actorsOf(fault)[0])

/** Shared by the faults that one change would fix: the same form, in the same type and at the same line. */
export function groupKeyOf(fault: Fault): string {
  const { variant, callSource, place, rows } = fault
  if (!callSource) return `${variant}:${typeOf(fault)}`
  // A fault at a place is not grouped by type, since one line serves every row of a list and every button in it.
  const type = place || rows.length === 0 ? '' : typeOf(fault)
  return `${variant}:${type}@${callSource.file}:${callSource.line}`
}

export function rootIdsOf(fault: Fault): string[] {
  const { race, rows, actors = [] } = fault
  const ids = [
    ...[race?.older, race?.newer].map((write) => write?.root?.id),
    ...[...actors, ...rows.slice(0, MAX_LANES)].map((one) => (one instanceof RootRow ? one.id : one.rootId)),
  ]
  return [...new Set(ids.filter((id) => typeof id === 'string'))]
}

function callSourceOf(data: RecordingData, fault: Fault): CallSource | null {
  const [row, root] = [fault.rows.at(0), data.app.root(rootIdsOf(fault).at(0))]
  return (
    fault.callSource ??
    (row && (data.callSourceOf(row) ?? row.requests.at(0)?.callSource)) ??
    root?.callSource ??
    root?.writes.at(0)?.callSource ??
    null
  )
}

function provokedBy({ app }: RecordingData, { rows }: Fault): ProvokeSettings | null {
  if (app.provoked.size === 0) return null
  const involved = rows.slice(0, MAX_LANES).flatMap((row) => [row, ...app.childrenOf(row)])
  return (
    involved.flatMap(({ requests }) => requests).find(({ provoked }) => provoked)?.provoked?.settings ?? null
  )
}

export function exampleOf(data: RecordingData, kind: FindingKind, fault: Fault): Example {
  const { variant, place, race } = fault
  const all = actorsOf(fault)
  const actors = all.slice(0, MAX_LANES)
  const [first, second] = actors.map(nameOf)
  const resource = fault.resource ?? place?.name
  const { lead, chain } = callChainOf(data, fault, callSourceOf(data, fault))
  return {
    findingId: `${kind}:${fault.anchor ?? actors[0].id}`,
    id: actors[0].id,
    time: actors[0].start,
    faultTime: timeOf(fault),
    variant,
    remedy: fault.remedy ?? (variant as Remedy),
    facts: { first, ...(second && { second }), ...(resource && { resource }), ...fault.facts },
    inferred: fault.inferred ?? false,
    provoked: provokedBy(data, fault),
    ...(fault.proof && { proof: fault.proof }),
    callSource: lead,
    callChain: chain,
    cost: fault.cost ?? null,
    rootIds: fault.proof && fault.rows.length === 0 ? [] : rootIdsOf(fault),
    place: place ? { id: place.id, name: place.name } : null,
    race: race
      ? { placeId: race.older.place.id, older: race.older.position, newer: race.newer.position }
      : null,
    lanes: actors.map((actor) => laneOf(data, actor, fault)),
    omittedLanes: all.length - actors.length,
    moments: fault.moments
      .map(({ row, time, step, fault = false }) => ({ lane: actors.indexOf(row), time, step, fault }))
      .filter(({ lane }) => lane >= 0)
      .sort((a, b) => a.time - b.time),
  }
}

function laneOf(data: RecordingData, row: Actor, { moments }: Fault): EvidenceLane {
  if (row instanceof RootRow) {
    // A page's load may have begun an hour ago, so a root's lane holds its own steps alone.
    const times = moments.flatMap((moment) => (moment.row === row ? [moment.time] : []))
    const [start, end] = times.length > 0 ? [Math.min(...times), Math.max(...times)] : [row.start, row.start]
    return { id: row.id, type: nameOf(row), isRoot: true, start, acquired: start, end, ended: true }
  }
  const lastSeen = moments.find(({ step }) => step === 'unfinished')?.time ?? -Infinity
  const end = row.end ?? Math.max(data.endOf(row), lastSeen)
  const conflict = row.conflicts.at(-1)
  const waitedUntil = row.waiting
    ? end
    : conflict
      ? conflict.start + (conflict.waitTime ?? Infinity)
      : row.start
  const acquired = Math.max(row.start, Math.min(end, row.issuedAt ?? row.executingAt ?? waitedUntil))
  return {
    id: row.id,
    type: row.type,
    isRoot: false,
    start: row.start,
    acquired,
    end,
    ended: row.end !== null,
  }
}
