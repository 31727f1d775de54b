// A hurried user on a slow network must end where a patient user does. This replays a journey to see if they do.
import { availableParallelism } from 'node:os'
import type { Milliseconds } from '../model/clock'
import { firstLineOf } from '../model/errors'
import type { Journey } from './journey'
import { LiveReader } from './replay/live-reader'
import { PagePool } from './replay/page-pool'
import type { Stage } from './replay/replay'
import type { ContextMaker } from './replay/sealed-context'
import { Sights } from './replay/sights'
import { Reporter } from './report/reporter'
import { type HuntOptions, type HuntResult, WAYS } from './result'
import { Lessons } from './tape/lessons'
import { runPatiently } from './ways/patient-run'
import { canGiveError, planTrials, type Trial } from './ways/plan'
import { Prover } from './ways/prover'
import { Screening, type Suspicion } from './ways/screening'

export const DEFAULT_TIME: Milliseconds = 300_000

const MAX_PARALLEL = 4
/** A replay spends a part of its time waiting for frames, which another can use. */
const REPLAYS_PER_CORE = 1.5

/** How many replays each of several hunts runs at once. */
export function parallelFor(hunts: number): number {
  const share = Math.ceil((REPLAYS_PER_CORE * availableParallelism()) / hunts)
  return Math.min(Math.max(share, 2), MAX_PARALLEL)
}

export async function hunt(
  browser: ContextMaker,
  journey: Journey,
  options: HuntOptions = {},
): Promise<HuntResult> {
  const { time = DEFAULT_TIME, seed = 1 } = options
  // Node 20 collects an `AbortSignal.timeout` that only `AbortSignal.any` holds, and it then never fires.
  const timeUp = new AbortController()
  const timeout = setTimeout(() => timeUp.abort(), time)
  const signal = AbortSignal.any([timeUp.signal, ...(options.signal ? [options.signal] : [])])
  const live = new LiveReader(browser, journey)
  const pool = options.series?.pool ?? new PagePool(browser)
  signal.addEventListener('abort', () => pool.close())
  const lessons = new Lessons(journey.tape, journey.steps)
  const stage: Stage = {
    browser,
    journey,
    lessons,
    live,
    pool,
    looks: new Sights(),
    screens: new Sights(),
    seed,
    signal,
    log: { replays: 0, refused: new Set(), unseen: new Set() },
  }
  const reporter = new Reporter(stage, options)
  try {
    if (!journey.tape.isFull) await tryAll(stage, reporter, options)
  } catch (error) {
    if (signal.aborted) reporter.noteUnfinished()
    else reporter.noteUnreplayed(0, firstLineOf(error))
  } finally {
    clearTimeout(timeout)
    await Promise.all([options.series ? undefined : pool.close(), live.close().catch(() => undefined)])
  }
  return reporter.result()
}

const byTurn = (a: Trial, b: Trial): number =>
  Number(canGiveError(b)) - Number(canGiveError(a)) || a.step - b.step

async function tryAll(stage: Stage, reporter: Reporter, options: HuntOptions): Promise<void> {
  const { ways = WAYS, steps, scopes, parallel = parallelFor(1), onProgress } = options
  const patient = await runPatiently(stage)
  reporter.notePatientRun(patient)
  const prover = new Prover(stage, patient)
  const waiting = planTrials(
    stage.journey,
    patient,
    (step) => steps?.includes(step) ?? scopes?.has(step) ?? true,
  )
    .map((trial): Trial => ({ ...trial, scope: scopes?.get(trial.step) }))
    .filter(({ way, until, scope }) => ways.includes(way) && (scope?.includes(until) ?? true))
    .sort(byTurn)
  const unfinished = new Set(waiting)
  const total = waiting.length
  const loners: Trial[] = []

  const finish = (trial: Trial, error?: unknown): void => {
    if (error && stage.signal.aborted) return
    if (error) reporter.noteFailure(trial, error)
    else reporter.tried++
    unfinished.delete(trial)
    onProgress?.(total - unfinished.size, total)
  }

  async function followUp(suspicion: Suspicion): Promise<void> {
    const verdict = await prover.prove(suspicion, (kind, trial) => reporter.isKnown(kind, trial))
    if (verdict && 'doubts' in verdict) reporter.noteDoubts(suspicion.trial, verdict.doubts)
    if (verdict && 'fault' in verdict) await reporter.add(verdict, prover)
  }

  /** A reply that is known to race would only show that again, and hide what the others do. */
  async function leaveOutProved(): Promise<void> {
    for (const trial of waiting.filter(({ way }) => way === 'late'))
      for (const call of trial.calls) {
        const isKnown = await reporter.isKnown('race', { ...trial, calls: [call] })
        // Another replay may have taken it meanwhile.
        if (!isKnown || !waiting.includes(trial)) continue
        trial.calls = trial.calls.filter((other) => other !== call)
        if (trial.calls.length === 0) finish(waiting.splice(waiting.indexOf(trial), 1)[0])
      }
  }

  async function work(): Promise<void> {
    while (waiting.length + loners.length > 0 && !stage.signal.aborted) {
      await leaveOutProved()
      const loner = loners.shift()
      const first = loner ?? waiting.shift()
      if (!first) return
      const screening = new Screening(patient, first, loner ? [] : waiting)
      try {
        await screening.run(stage)
      } catch (error) {
        // It is not known which of several changes kept the replay from going on.
        if (screening.taken.length > 1) loners.push(...screening.taken)
        else finish(first, error)
        continue
      }
      const { taken, suspicions, unsettled } = screening
      waiting.push(...unsettled)
      waiting.sort(byTurn)
      const open = [...unsettled, ...suspicions.map(({ trial }) => trial)]
      for (const trial of taken) if (!open.includes(trial)) finish(trial)
      for (const suspicion of suspicions)
        await followUp(suspicion).then(
          () => finish(suspicion.trial),
          (error) => finish(suspicion.trial, error),
        )
    }
  }

  await Promise.all(Array.from({ length: parallel }, work))
  if (unfinished.size > 0) reporter.noteUnfinished([...unfinished])
}
