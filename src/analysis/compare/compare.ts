import type { Milliseconds } from '../../model/clock'
import { TIMED_STAGES, type TimedStage } from '../../model/events'
import { type Job, partOf } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'
import type { TimeRange } from '../../recording/scope'
import type { FindingKind } from '../../checks/finding'
import { leaders } from '../performance/leaders'
import { groupBy } from '../../model/collections'
import {
  type FigureDifference,
  Family,
  FEWEST_VALUES,
  isLonger,
  NOTABLE_COUNT,
  type Sides,
} from './differences'
import { type Observation, type RecordingPart, type ComparedSample, sampleOf } from './sample'

const MAX_TYPES = 100
/**
 * This level holds for each of two families of tests: the few overall figures, and the many others. Batches are only
 * nearly independent, so it is less than half of the 5% chance of a false mark that the screen promises.
 */
const LEVEL = 0.015

/** Where more than this share of a side would have to change type to match the other, their mixes differ. */
const MAX_MIX_DISTANCE = 1 / 3

/** A type that takes this long is slow beside anything. */
const SLOW: Milliseconds = 1_000

export interface Side {
  recording?: string
  part: RecordingPart
}

export type ComparedFigure = 'p50' | 'p95' | 'errorRate' | 'cancelRate' | 'rollbackRate'

export interface TypeComparison {
  /** Null for all types together. */
  type: string | null
  /** Of those that have a latency, as on every panel. */
  counts: [before: number, after: number]
  outcomes: Record<ComparedFigure, FigureDifference>
  stages: Record<TimedStage, FigureDifference>
}

export interface FindingComparison extends FigureDifference {
  kind: FindingKind
  counts: [before: number, after: number]
}

export interface Comparison {
  /** From outcomes and findings. Stages only explain them. Sides that share no type are `unrelated`. */
  verdict: 'better' | 'worse' | 'mixed' | 'changed' | 'same' | 'rare' | 'tooFew' | 'unrelated'
  /** This comparison covers only a sample of the instructions, and no findings. */
  firstLook: boolean
  ranges: [before: TimeRange | null, after: TimeRange | null]
  /** How many instructions began on each side. */
  sizes: Pair<number>
  overlapping: boolean
  /** The sides hold their types in such different shares that `overall` is not tested. */
  otherMix: boolean
  /** Provoking delayed or broke replies on a side. */
  provoked: boolean
  overall: TypeComparison
  types: TypeComparison[]
  omittedTypes: number
  findings: FindingComparison[]
  tests: number
  fewestValues: number
}

type Pair<Item> = [before: Item, after: Item]

export async function compare(
  open: RecordingData,
  { before, after, quick }: { before: Side; after: Side; quick?: boolean },
  job: Job,
  read: (id: string, job: Job) => Promise<RecordingData>,
): Promise<Comparison> {
  // The sides are read in turn, so that a recording that is not open can be let go before the next is read.
  let last: { recording?: string; data: RecordingData } = { data: open }
  async function sample({ recording, part }: Side, from: number): Promise<ComparedSample> {
    if (recording !== last.recording) {
      last = { data: open }
      if (recording !== undefined)
        last = { recording, data: await read(recording, partOf(job, from, from + 0.3)) }
    }
    return sampleOf(last.data, part, partOf(job, from + 0.3, from + 0.4), quick)
  }
  const samples: Pair<ComparedSample> = [await sample(before, 0), await sample(after, 0.4)]
  const [a, b] = samples.map(({ range }) => range)
  const overlapping = before.recording === after.recording && !!a && !!b && a.start < b.end && b.start < a.end
  return { ...(await compareSamples(samples, partOf(job, 0.8, 1))), ranges: [a, b], overlapping }
}

async function compareSamples(
  [before, after]: Pair<ComparedSample>,
  job: Job,
): Promise<Omit<Comparison, 'ranges' | 'overlapping'>> {
  const [headline, detail] = [new Family(), new Family()]
  const all: Pair<Observation[]> = [before.observations, after.observations]
  const totalsOf = (name: 'counts' | 'finished'): Pair<number> =>
    [before, after].map((side) =>
      [...side[name].values()].reduce((sum, count) => sum + count, 0),
    ) as Pair<number>
  const totals = totalsOf('counts')
  const names = new Set([...before.counts.keys(), ...after.counts.keys()])
  const countsOf = (type: string): Pair<number> => [before.counts.get(type) ?? 0, after.counts.get(type) ?? 0]
  const sharedMix = [...names]
    .map(countsOf)
    .reduce((sum, [a, b]) => sum + Math.min(a / totals[0], b / totals[1]), 0)
  const otherMix = names.size > 0 && sharedMix < 1 - MAX_MIX_DISTANCE
  const [ofOutcomes, ofStages] = otherMix ? [new Family(), new Family()] : [headline, detail]
  const overall = { ...compareType(null, all, ofOutcomes, ofStages), counts: totalsOf('finished') }
  const findings = before.checked
    .filter((kind) => after.checked.includes(kind))
    .flatMap((kind) => compareFindings(kind, all, headline) ?? [])

  const [earlier, later] = all.map((side) => groupBy(side, ({ type }) => type))
  const sidesOf = (type: string): Pair<Observation[]> => [earlier.get(type) ?? [], later.get(type) ?? []]
  // Neither score looks at the difference between the sides, which would favour false marks.
  const shown = leaders(
    [...names].map((type) => ({
      type,
      time: sidesOf(type)
        .flat()
        .reduce((sum, { latency }) => sum + (latency ?? 0), 0),
    })),
    MAX_TYPES,
    ({ type }) => countsOf(type)[0] + countsOf(type)[1],
    ({ time }) => time,
  ).map(({ type }) => type)
  const types: TypeComparison[] = []
  for (const type of shown) {
    await job.pause(types.length / shown.length)
    const counts: Pair<number> = [before.finished.get(type) ?? 0, after.finished.get(type) ?? 0]
    types.push({ ...compareType(type, sidesOf(type), detail, detail), counts })
  }
  const isUnrelated = otherMix && sharedMix === 0
  if (!isUnrelated) {
    for (const family of [headline, detail]) family.decide(LEVEL)
    for (const type of types) noteIfOneSided(type, overall)
  }

  const untested = [
    ...(otherMix ? [...Object.values(overall.outcomes), ...Object.values(overall.stages)] : []),
    ...(isUnrelated ? findings : []),
  ]
  for (const difference of untested)
    Object.assign(difference, { verdict: 'untested', p: null, rare: undefined })
  const outcomes = [overall, ...types].flatMap(({ outcomes }) => Object.values(outcomes))
  return {
    verdict: isUnrelated ? 'unrelated' : verdictOf([...outcomes, ...findings]),
    sizes: totals,
    firstLook: before.isPart || after.isPart,
    otherMix,
    provoked: before.provoked || after.provoked,
    overall,
    types,
    omittedTypes: names.size - types.length,
    findings,
    tests: isUnrelated ? 0 : headline.size + detail.size,
    fewestValues: FEWEST_VALUES,
  }
}

function valuesOf(sides: Pair<Observation[]>, read: (one: Observation) => number | boolean | null): Sides {
  const [before, after] = sides.map((side) => {
    const values: number[] = []
    for (const observation of side) {
      const value = read(observation)
      if (value !== null) values.push(Number(value))
    }
    return values
  })
  return [before, after]
}

function compareType(
  type: string | null,
  sides: Pair<Observation[]>,
  outcomes: Family,
  stages: Family,
): Omit<TypeComparison, 'counts'> {
  const latencies = valuesOf(sides, ({ latency }) => latency)
  const stage = (name: TimedStage): [TimedStage, FigureDifference] => {
    const times = valuesOf(sides, (one) => one.stages?.[name] ?? null)
    return [name, stages.average(times)]
  }
  return {
    type,
    outcomes: {
      p50: outcomes.median(latencies),
      p95: outcomes.p95(latencies),
      errorRate: outcomes.rate(valuesOf(sides, ({ failed }) => failed)),
      cancelRate: outcomes.rate(
        valuesOf(sides, ({ cancelled }) => cancelled),
        true,
      ),
      rollbackRate: outcomes.rate(valuesOf(sides, ({ rolledBack }) => rolledBack)),
    },
    stages: Object.fromEntries(TIMED_STAGES.map(stage)) as TypeComparison['stages'],
  }
}

/** A type that ran on one side only cannot be tested. It is told if it is slow beside the other side, or mostly fails. */
function noteIfOneSided(
  { counts, outcomes: { p50, errorRate } }: TypeComparison,
  overall: TypeComparison,
): void {
  if (!counts.includes(0)) return
  const [own, other] = counts[0] === 0 ? (['after', 'before'] as const) : (['before', 'after'] as const)
  const usual = overall.outcomes.p95[other]
  if (usual === null) return
  if (isLonger(2)(Math.min(usual, SLOW / 2), p50[own] ?? 0)) p50.rare = true
  if ((errorRate[own] ?? 0) > 0.5) errorRate.rare = true
}

function compareFindings(
  kind: FindingKind,
  sides: Pair<Observation[]>,
  family: Family,
): FindingComparison | null {
  const flags = valuesOf(sides, ({ faults }) => faults.includes(kind))
  const [before, after] = flags.map((side) => side.filter(Boolean).length)
  if (before + after === 0) return null
  const counts: Pair<number> = [before, after]
  // The object is extended and not copied, since the family later writes its mark into it.
  const isNotable = counts.includes(0) && before + after >= NOTABLE_COUNT
  return Object.assign(family.rate(flags), { kind, counts }, isNotable && { rare: true as const })
}

function verdictOf(differences: FigureDifference[]): Comparison['verdict'] {
  const has = (verdict: FigureDifference['verdict']): boolean =>
    differences.some((one) => one.verdict === verdict)
  if (has('better')) return has('worse') ? 'mixed' : 'better'
  if (has('worse')) return 'worse'
  if (has('changed')) return 'changed'
  if (differences.some(({ rare }) => rare)) return 'rare'
  return has('noise') ? 'same' : 'tooFew'
}
