import type { Milliseconds } from '../../model/clock'
import { entryOf } from '../../model/collections'
import { isEmpty, type Outcome, screenDifference } from '../replay/outcome'
import { Replay, type Stage } from '../replay/replay'
import type { Onlooker } from '../result'
import { Driver, StepError } from './driver'
import { type Evidence, type Fault, isFault, isSameEnd, judge, type Verdict } from './judge'
import type { PatientRun } from './patient-run'
import type { Trial } from './plan'
import { type Scene, type Sighting, WAY_OF } from './ways'

/** A trial that may have gone wrong by the end of step `end`. */
export interface Suspicion {
  trial: Trial
  end: number
}

export interface Proof extends Evidence {
  fault: Fault
  /** The steps that were done. */
  steps: number[]
}

type Ends = { atOnce: Outcome; end: Outcome }

/** Real time that a page is given before its end is believed, and more when a fault is repeated. */
const GRACE: Milliseconds = 100
const LONG_GRACE: Milliseconds = 400
const MAX_NARROWINGS = 6
const MAX_SHORTENINGS = 6

const upTo = (end: number): number[] => Array.from({ length: end + 1 }, (_, index) => index)

/** Screens many changes quickly, and then proves each suspicion by itself, in replays with that one change. */
export class Prover {
  private readonly baselines = new Map<string, Promise<Ends>>()

  constructor(
    private readonly stage: Stage,
    private readonly patient: PatientRun,
  ) {}

  /** Tries a batch in one replay, as far as the page stays where the patient run has it. */
  screen(batch: Trial[]): Promise<{ suspicions: Suspicion[]; untried: Trial[] }> {
    const { patient } = this
    return Replay.run(this.stage, {}, async (replay) => {
      const scene = this.sceneOf(replay, upTo(patient.steps.length - 1), false)
      const passed: Trial[] = []
      const except = (done: Trial[]): Trial[] => batch.filter((trial) => !done.includes(trial))
      for (let index = 0; index < patient.steps.length; index++) {
        const trial = batch.find(({ step }) => step === index)
        const sighting = trial
          ? await WAY_OF[trial.way](scene, trial)
          : void (await scene.driver.doPatiently(index))
        if (!trial && passed.length === 0) continue
        index = sighting?.end ?? index
        const { outcome, noise } = patient.steps[index]
        const hurried = await replay.observe()
        const isSame = isSameEnd(outcome, hurried, noise)
        if (trial && sighting) {
          const ends = { patient: outcome, patientAtOnce: outcome, hurried, hurriedAtOnce: hurried }
          const verdict = judge({ trial, sighting, noise, glimpses: replay.glimpses ?? [], ...ends })
          const suspicions = verdict ? [{ trial, end: index }] : []
          if (verdict || !isSame || trial.way === 'failed') return { suspicions, untried: except([trial]) }
          passed.push(trial)
        } else if (!isSame) {
          // What a change had left out of sight has now come into view.
          return { suspicions: passed.map((one) => ({ trial: one, end: index })), untried: except(passed) }
        }
      }
      return { suspicions: [], untried: except(passed) }
    })
  }

  /** `isKnown` saves repeating a fault that has been proved already. It throws if a fault does not repeat. */
  async prove({ trial, end }: Suspicion, isKnown: (proof: Proof) => boolean): Promise<Proof | Verdict> {
    const steps = upTo(end)
    const { verdict, evidence } = await this.examine(trial, steps, GRACE)
    if (!isFault(verdict)) return verdict
    const first: Proof = { ...evidence, fault: verdict, steps }
    if (isKnown(first)) return undefined
    const { outcome, noise } = this.patient.steps[end]
    if (!isEmpty(screenDifference(outcome, first.patientAtOnce, noise)))
      throw new StepError('patient replays end differently')
    // The screening has seen it too, which is enough for a warning about one request.
    if (verdict.severity === 'warning' && trial.calls.length <= 1) return first

    const singles = trial.calls.length > 1 ? trial.calls.slice(0, MAX_NARROWINGS) : []
    for (const narrower of [...singles.map((call) => ({ ...trial, calls: [call] })), trial]) {
      const again = await this.repeat(first, narrower, steps)
      if (again) return isKnown(again) ? undefined : again
    }
    throw new StepError('a difference showed once, and not again')
  }

  /** Leaves out the steps that the fault does not need: all at once if it can, and else one by one. */
  async shorten(proof: Proof): Promise<Proof> {
    const { trial, sighting, steps } = proof
    const spare = steps.filter((step) => ![0, trial.step, sighting.end, steps.at(-1)].includes(step))
    const cuts =
      spare.length > 1 ? [spare, ...spare.toReversed().map((step) => [step])] : spare.map((step) => [step])
    let best = proof
    for (const cut of cuts.slice(0, MAX_SHORTENINGS)) {
      const fewer = best.steps.filter((step) => !cut.includes(step))
      if (fewer.length < best.steps.length)
        best = (await this.repeat(proof, trial, fewer).catch(() => undefined)) ?? best
    }
    return best
  }

  async replay({ trial, steps }: Proof, onlooker: Onlooker, stage: Stage): Promise<void> {
    await new Prover(stage, this.patient).play(steps, GRACE, trial, onlooker)
  }

  private async repeat(first: Proof, trial: Trial, steps: number[]): Promise<Proof | undefined> {
    const { verdict, evidence } = await this.examine(trial, steps, LONG_GRACE)
    const isAlike =
      isFault(verdict) && verdict.kind === first.fault.kind && sharesSymptom(verdict, first.fault)
    return isAlike ? { ...evidence, fault: verdict, steps } : undefined
  }

  private async examine(
    trial: Trial,
    steps: number[],
    grace: Milliseconds,
  ): Promise<{ verdict: Verdict; evidence: Evidence }> {
    const { sighting, glimpses, ...hurried } = await this.play(steps, grace, trial)
    if (!sighting) throw new StepError('its step was not reached')
    const patient = await entryOf(this.baselines, steps.join(), () => this.play(steps, GRACE))
    const evidence: Evidence = {
      ...{ trial, sighting, glimpses, noise: this.patient.steps[steps[steps.length - 1]].noise },
      ...{
        patient: patient.end,
        patientAtOnce: patient.atOnce,
        hurried: hurried.end,
        hurriedAtOnce: hurried.atOnce,
      },
    }
    return { verdict: judge(evidence), evidence }
  }

  private play(
    steps: number[],
    grace: Milliseconds,
    trial?: Trial,
    onlooker?: Onlooker,
  ): Promise<Ends & { sighting?: Sighting; glimpses: Outcome[] }> {
    return Replay.run(this.stage, { onlooker }, async (replay) => {
      const scene = this.sceneOf(replay, steps, true)
      let sighting: Sighting | undefined
      for (const index of steps)
        if (index === trial?.step) sighting = await WAY_OF[trial.way](scene, trial)
        else if (index > (sighting?.end ?? -1)) await scene.driver.doPatiently(index)
      const atOnce = await replay.observe(true)
      const now = replay.now
      await scene.driver.finish(grace)
      const end = await replay.observe(replay.now > now)
      return {
        atOnce,
        end: { ...end, picture: end.picture ?? atOnce.picture },
        sighting,
        glimpses: replay.glimpses ?? [],
      }
    })
  }

  private sceneOf(replay: Replay, steps: number[], isCareful: boolean): Scene {
    const { journey } = this.stage
    // With steps left out, a control that is missing is not going to come.
    const isWhole = steps.length === steps[steps.length - 1] + 1
    const driver = new Driver(replay, journey, this.patient, isWhole ? undefined : GRACE)
    return { driver, journey, patient: this.patient, steps, isCareful }
  }
}

function sharesSymptom(...both: [Fault, Fault]): boolean {
  const [ours, theirs] = both.map(({ screen, writes, errors, isEmptied }) => [
    ...[...screen.missing, ...screen.extra],
    ...[...writes.missing, ...writes.extra].map(({ request }) => request.method),
    ...errors.map(({ name }) => name),
    ...(isEmptied ? ['emptied'] : []),
  ])
  return ours.length + theirs.length === 0 || ours.some((symptom) => theirs.includes(symptom))
}
