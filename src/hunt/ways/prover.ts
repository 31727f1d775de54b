import type { Milliseconds } from '../../model/clock'
import { entryOf } from '../../model/collections'
import { isEmpty, type Noise, noiseBetween, type PageOutcome, screenDifference } from '../replay/outcome'
import type { Onlooker } from '../replay/page-pool'
import { PageReplay, type Stage } from '../replay/replay'
import type { AppCall } from '../replay/switchboard'
import type { HuntKind } from '../result'
import { bodyOf } from '../tape/request'
import { Driver, StepError } from './driver'
import { type Evidence, type HuntFault, isFault, judge, type Judgement } from './judge'
import type { PatientRun } from './patient-run'
import type { Trial } from './plan'
import type { Suspicion } from './screening'
import { type Rehearsal, type Sighting, WAY_OF } from './ways'

export interface ProvenTrial extends Evidence {
  fault: HuntFault
  /** The steps that were done. */
  steps: number[]
}

type SeenFault = Pick<ProvenTrial, 'trial' | 'steps' | 'fault'> & { sighting: Pick<Sighting, 'end'> }
type Ends = { atOnce: PageOutcome; end: PageOutcome }
type Baseline = Ends & { noise: Noise }

/** Real time that a page is given before its end is believed, and more before a fault is. */
const GRACE: Milliseconds = 100
const LONG_GRACE: Milliseconds = 400
const LONG_LINGERING: Milliseconds = 11_000
const STILL_LOADING = /^progressbar|^\S+ "?loading\b/i
const MAX_NARROWINGS = 6
const MAX_SHORTENINGS = 6

const upTo = (end: number): number[] => Array.from({ length: end + 1 }, (_, index) => index)

const sizeOf = ({ asked }: AppCall): number => bodyOf(asked.exchange?.parts ?? []).length

/** The same change to each of its requests alone. The longest reply is the likeliest to show on the page. */
function narrowingsOf(trial: Trial): Trial[] {
  const calls = trial.calls.toSorted((a, b) => sizeOf(b) - sizeOf(a)).slice(0, MAX_NARROWINGS)
  return calls.length > 1 ? calls.map((call) => ({ ...trial, calls: [call] })) : []
}

/** Proves each suspicion by itself, in replays with that one change. */
export class Prover {
  private readonly baselines = new Map<string, Promise<Baseline>>()

  constructor(
    private readonly stage: Stage,
    private readonly patient: PatientRun,
  ) {}

  /** `isKnown` saves repeating a fault that has been proved already. It throws if a fault does not repeat. */
  async prove(
    { trial, end, fault: screened }: Suspicion,
    isKnown: (kind: HuntKind, trial: Trial) => Promise<boolean>,
  ): Promise<ProvenTrial | Judgement> {
    if (screened && (await isKnown(screened.kind, trial))) return undefined
    const steps = upTo(end)
    const guessed =
      screened?.severity === 'error' &&
      (await this.guess({ trial, steps, fault: screened, sighting: { end } }))
    if (guessed) return this.narrow(guessed)

    const { verdict, evidence } = await this.examine(trial, steps)
    if (!isFault(verdict)) return verdict
    if (await isKnown(verdict.kind, trial)) return undefined
    const { outcome, noise } = this.patient.steps[end]
    if (!isEmpty(screenDifference(outcome, evidence.patientAtOnce, noise)))
      throw new StepError('patient replays end differently')
    const whole: ProvenTrial = { ...evidence, fault: verdict, steps }
    // The screening has seen some difference, which is enough for a warning.
    const hasRepeated = verdict.severity === 'warning' || (screened && isAlike(verdict, screened))
    const proof = hasRepeated
      ? whole
      : ((await this.guess(whole)) ?? (await this.repeat(verdict, trial, steps)))
    if (!proof) throw new StepError('a difference showed once, and not again')
    return this.narrow(proof)
  }

  /** Leaves out the steps that the fault does not need, one by one. */
  async shorten(proof: ProvenTrial): Promise<ProvenTrial> {
    const spare = proof.steps.filter((step) => !this.isEssential(proof, step))
    let best = proof
    for (const cut of spare.toReversed().slice(0, MAX_SHORTENINGS)) {
      const fewer = best.steps.filter((step) => step !== cut)
      if (this.withWaysThere(fewer).includes(cut)) continue
      best = (await this.tryAgain(proof.fault, proof.trial, fewer)) ?? best
    }
    return best
  }

  async replay({ trial, steps }: ProvenTrial, onlooker: Onlooker, stage: Stage): Promise<void> {
    await new Prover(stage, this.patient).play(steps, GRACE, trial, onlooker)
  }

  /** A fault has to be repeated anyway, so that is first tried with only what it is likely to need. */
  private async guess(seen: SeenFault): Promise<ProvenTrial | undefined> {
    const { trial, steps, fault } = seen
    const likely = this.withWaysThere(
      steps.filter((step) => this.isEssential(seen, step) || trial.scope?.includes(step)),
    )
    const [first] = narrowingsOf(trial)
    const smallest = first && (await this.tryAgain(fault, first, likely))
    return smallest ?? (likely.length < steps.length ? this.tryAgain(fault, trial, likely) : undefined)
  }

  private async narrow(proof: ProvenTrial): Promise<ProvenTrial> {
    for (const trial of narrowingsOf(proof.trial)) {
      const narrower = await this.tryAgain(proof.fault, trial, proof.steps)
      if (narrower) return narrower
    }
    return proof
  }

  /** The load, the change, the end, and the typing that a changed step submits. */
  private isEssential({ trial, sighting, steps }: SeenFault, index: number): boolean {
    const [step, next] = this.stage.journey.steps.slice(index)
    const changed = [trial.step, sighting.end]
    const isSubmitted = changed.includes(index + 1) && next.method === 'press' && step.method === 'fill'
    return isSubmitted || [0, ...changed, steps.at(-1)].includes(index)
  }

  /** Adds each step that brought the control of a later one onto the page. */
  private withWaysThere(steps: number[]): number[] {
    const all = new Set(steps)
    for (let step = Math.max(...steps); step > 0; step--) {
      const name = all.has(step) && this.patient.steps[step].look?.name
      if (!name) continue
      const shows = (index: number): boolean => this.patient.steps[index].outcome.snapshot.includes(name)
      const previous = Math.max(...[...all].filter((index) => index < step))
      const bringer = upTo(step - 1).find((index) => index >= previous && shows(index))
      if (bringer !== undefined) all.add(bringer)
    }
    return [...all].sort((a, b) => a - b)
  }

  /** With less in it, a replay may well not get to its end. */
  private tryAgain(fault: HuntFault, trial: Trial, steps: number[]): Promise<ProvenTrial | undefined> {
    return this.repeat(fault, trial, steps).catch(() => undefined)
  }

  private async repeat(fault: HuntFault, trial: Trial, steps: number[]): Promise<ProvenTrial | undefined> {
    const { verdict, evidence } = await this.examine(trial, steps)
    return isFault(verdict) && isAlike(verdict, fault) ? { ...evidence, fault: verdict, steps } : undefined
  }

  private async examine(trial: Trial, steps: number[]): Promise<{ verdict: Judgement; evidence: Evidence }> {
    const { sighting, glimpses, ...hurried } = await this.play(steps, LONG_GRACE, trial)
    if (!sighting) throw new StepError('its step was not reached')
    const patient = await entryOf(this.baselines, steps.join(), () => this.playPatiently(steps))
    const evidence: Evidence = {
      trial,
      sighting,
      glimpses,
      noise: patient.noise,
      patient: patient.end,
      patientAtOnce: patient.atOnce,
      hurried: hurried.end,
      hurriedAtOnce: hurried.atOnce,
    }
    const verdict = judge(evidence)
    if (
      isFault(verdict) &&
      verdict.kind === 'race' &&
      verdict.screen.missing.some((line) => STILL_LOADING.test(line))
    )
      throw new StepError('the patient replay was still loading at its end')
    return { verdict, evidence }
  }

  private playPatiently(steps: number[]): Promise<Baseline> {
    return PageReplay.run(this.stage, {}, async (replay) => {
      const { driver } = this.rehearsalOf(replay, steps)
      for (const index of steps) await driver.doPatiently(index)
      const ends = await endsOf(driver, GRACE)
      // A hurried run takes more or less time, so whatever changes with time alone proves nothing.
      await driver.linger(LONG_LINGERING)
      const { lines } = noiseBetween(ends.end, await replay.observe())
      const { noise } = this.patient.steps[steps[steps.length - 1]]
      return { ...ends, noise: { ...noise, lines: [...noise.lines, ...lines] } }
    })
  }

  private play(
    steps: number[],
    grace: Milliseconds,
    trial: Trial,
    onlooker?: Onlooker,
  ): Promise<Ends & { sighting?: Sighting; glimpses: PageOutcome[] }> {
    return PageReplay.run(this.stage, { onlooker, isTracing: !onlooker }, async (replay) => {
      const rehearsal = this.rehearsalOf(replay, steps)
      let sighting: Sighting | undefined
      for (const index of steps)
        if (index === trial.step) sighting = await WAY_OF[trial.way](rehearsal, trial)
        else if (index > (sighting?.end ?? -1)) await rehearsal.driver.doPatiently(index)
      return { ...(await endsOf(rehearsal.driver, grace)), sighting, glimpses: replay.glimpses ?? [] }
    })
  }

  private rehearsalOf(replay: PageReplay, steps: number[]): Rehearsal {
    const { journey } = this.stage
    // With steps left out, a control that is missing is not going to come.
    const isWhole = steps.length === steps[steps.length - 1] + 1
    const driver = new Driver(replay, journey, this.patient, isWhole ? undefined : GRACE)
    return { driver, journey, patient: this.patient, steps, isCareful: true }
  }
}

/** The picture is taken early, while notices still stand, unless the page changes after that. */
async function endsOf(driver: Driver, grace: Milliseconds): Promise<Ends> {
  const { replay } = driver
  const atOnce = { ...(await replay.observe()), picture: await replay.picture() }
  await driver.finish(grace)
  const end = await replay.observe()
  return {
    atOnce,
    end: { ...end, picture: end.snapshot === atOnce.snapshot ? atOnce.picture : await replay.picture() },
  }
}

function isAlike(...both: [HuntFault, HuntFault]): boolean {
  if (both[0].kind !== both[1].kind) return false
  const [ours, theirs] = both.map(({ screen, writes, errors, isEmptied }) => [
    ...[...screen.missing, ...screen.extra],
    ...[...writes.missing, ...writes.extra].map(({ request }) => request.method),
    ...errors.map(({ name }) => name),
    ...(isEmptied ? ['emptied'] : []),
  ])
  return ours.length + theirs.length === 0 || ours.some((symptom) => theirs.includes(symptom))
}
