import type { Milliseconds } from '../../model/clock'
import type { Job } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import { lastBlocker } from '../conflicts/conflict-waits'
import { isPipelined } from '../overview/traits'
import { highest } from '../../model/collections'
import type { WhatIfChange } from './change'
import { type Figures, figuresOf, latencyIn, Study, type StudyScope } from './study'
import { type Demand, isScheduled } from './workload'

const MAX_CHOICES = 40
const MAX_IDEAS = 5
/** The least share of the wait or of the p95 that a change must save to be suggested. */
const WORTHWHILE = 0.01

export interface Idea {
  change: WhatIfChange
  after: Figures
  races: number
}

export interface Choices {
  /** Why nothing can be replayed: no instruction has ended, or none says when it was scheduled. */
  missing: 'instructions' | 'stages' | null
  /** This covers only the latest instructions of a large recording. */
  firstLook: boolean
  scheduled: boolean
  /** `none`: no instruction names a resource. `assumed`: some name theirs without a strategy. */
  locks: 'recorded' | 'assumed' | 'none'
  /** The recorded concurrency limit; null where there is none or it is unknown. */
  slots: number | null
  resources: string[]
  types: string[]
  before: Figures
  /** The obvious changes, each already replayed. Always in the same order. */
  ideas: Idea[]
}

type TimeByName = Map<string, Milliseconds>

export async function choicesOf(data: RecordingData, scope: StudyScope, job: Job): Promise<Choices> {
  const study = await Study.open(data, scope, job, MAX_IDEAS)
  const { counted, baseline } = study
  const { held, waitedFor, worked } = totalsOf(counted)
  await job.pause(2 / (2 + MAX_IDEAS))
  const slots = counted.findLast(({ row }) => isScheduled(row))?.row.slots ?? null
  const before = figuresOf(counted, baseline)

  const [pattern] = largest(waitedFor, 1)
  const types = new Set([...largest(worked, 1), ...largest(timeBehindTail(data, study, before), 1)])
  const changes: WhatIfChange[] = []
  if (slots !== null && counted.some(({ row }) => row.slotWait)) changes.push({ slots: 2 * slots })
  if (pattern !== undefined) {
    changes.push(
      { resource: { pattern, strategy: 'read-write' } },
      { resource: { pattern, strategy: 'out-of-order' } },
    )
  }
  for (const type of types) changes.push({ faster: { type, factor: 2 } })
  const ideas: Idea[] = []
  for (const change of changes) {
    const { outcomes, races } = await study.try(change)
    const after = figuresOf(counted, outcomes)
    const saves = (figure: 'totalWait' | 'p95'): boolean =>
      (after[figure] ?? 0) < (1 - WORTHWHILE) * (before[figure] ?? 0)
    if (saves('totalWait') || (change.faster && saves('p95')))
      ideas.push({ change, after, races: races.count })
  }

  const anyEnded = (): boolean => data.rowsIn(scope).some(({ end, partial }) => end !== null && !partial)
  const assumed = counted.some(({ row, locks }) => row.locks === null && locks.length > 0)
  return {
    missing: counted.length > 0 ? null : anyEnded() ? 'stages' : 'instructions',
    firstLook: study.firstLook,
    scheduled: counted.some(({ row }) => isScheduled(row) && isPipelined(row)),
    locks: held.size === 0 ? 'none' : assumed ? 'assumed' : 'recorded',
    slots,
    resources: [...new Set([...largest(waitedFor, MAX_CHOICES), ...largest(held, MAX_CHOICES)])].sort(byName),
    types: largest(worked, MAX_CHOICES).sort(byName),
    before,
    ideas,
  }
}

/** By type, the time of the instructions at or above the p95: their own work, and their waits for other types. */
function timeBehindTail(data: RecordingData, { counted, baseline }: Study, { p95 }: Figures): TimeByName {
  const times: TimeByName = new Map()
  for (const demand of counted) {
    if (latencyIn(baseline, demand) < (p95 ?? 0)) continue
    add(times, demand.row.type, demand.work)
    for (const conflict of demand.row.conflicts) {
      const blocker = lastBlocker(data, conflict)
      if (blocker) add(times, blocker.type, conflict.waitTime ?? 0)
    }
  }
  return times
}

function add(totals: TimeByName, key: string, time: Milliseconds): void {
  totals.set(key, (totals.get(key) ?? 0) + time)
}

/** Time by resource and by type. A resource's time also counts for its family: `task:1` for `task:*`. */
function totalsOf(demands: readonly Demand[]): {
  held: TimeByName
  waitedFor: TimeByName
  worked: TimeByName
} {
  const [held, waitedFor, worked]: TimeByName[] = [new Map(), new Map(), new Map()]
  const addResource = (totals: TimeByName, id: string, time: Milliseconds): void => {
    if (id.includes(':')) add(totals, `${id.slice(0, id.indexOf(':'))}:*`, time)
    add(totals, id, time)
  }
  for (const { row, locks, work } of demands) {
    add(worked, row.type, work)
    for (const { id } of locks) addResource(held, id, work)
    for (const { resources, waitTime } of row.conflicts) {
      for (const id of resources) addResource(waitedFor, id, waitTime ?? 0)
    }
  }
  return { held, waitedFor, worked }
}

function largest(totals: TimeByName, count: number): string[] {
  return highest(totals, count, ([, time]) => time).map(([key]) => key)
}

const byName = new Intl.Collator('en', { numeric: true }).compare
