import type { Milliseconds } from '../../model/clock'
import { entryOf } from '../../model/collections'
import { isEmpty, type Noise, noiseBetween, type PageOutcome, screenDifference } from '../replay/outcome'
import type { Onlooker } from '../replay/page-pool'
import { PageReplay, type Stage } from '../replay/replay'
import type { HuntKind } from '../result'
import { Driver, StepError } from './driver'
import { type Evidence, type HuntFault, isFault, isSameEnd, judge, type Judgement } from './judge'
import type { PatientRun } from './patient-run'
import type { Trial } from './plan'
import { type Rehearsal, type Sighting, WAY_OF } from './ways'

/** A trial that may have gone wrong by the end of step `end`. */
export interface Suspicion {
  trial: Trial
  end: number
  /** What the screening took it for. */
  kind?: HuntKind
}

export interface ProvenTrial extends Evidence {
  fault: HuntFault
  /** The steps that were done. */
  steps: number[]
}

type Ends = { atOnce: PageOutcome; end: PageOutcome }
type Baseline = Ends & { noise: Noise }

/** Real time that a page is given before its end is believed, and more when a fault is repeated. */
const GRACE: Milliseconds = 100
const LONG_GRACE: Milliseconds = 400
const LONG_LINGERING: Milliseconds = 11_000
const STILL_LOADING = /^progressbar|^\S+ "?loading\b/i
const MAX_NARROWINGS = 6
const MAX_SHORTENINGS = 6

const upTo = (end: number): number[] => Array.from({ length: end + 1 }, (_, index) => index)

/** Screens many changes quickly, and then proves each suspicion by itself, in replays with that one change. */
export class Prover {
  private readonly baselines = new Map<string, Promise<Baseline>>()

  constructor(
    private readonly stage: Stage,
    private readonly patient: PatientRun,
  ) {}

  /** Tries a batch in one replay, as far as the page stays where the patient run has it. */
  screen(batch: Trial[]): Promise<{ suspicions: Suspicion[]; untried: Trial[] }> {
    const { patient } = this
    return PageReplay.run(this.stage, {}, async (replay) => {
      const rehearsal = this.rehearsalOf(replay, upTo(patient.steps.length - 1), false)
      const passed: Trial[] = []
      const except = (done: Trial[]): Trial[] => batch.filter((trial) => !done.includes(trial))
      const last = Math.max(...batch.map(({ scope }) => scope?.at(-1) ?? Infinity))
      for (let index = 0; index <= last && index < patient.steps.length; index++) {
        const trial = batch.find(({ step }) => step === index)
        const sighting = trial && (await WAY_OF[trial.way](rehearsal, trial))
        if (!trial) await rehearsal.driver.doPatiently(index)
        if (!trial && passed.length === 0) continue
        index = sighting?.end ?? index
        const { outcome, noise } = patient.steps[index]
        const hurried = await replay.observe()
        const isSame = isSameEnd(outcome, hurried, noise)
        if (trial && sighting) {
          const ends = { patient: outcome, patientAtOnce: outcome, hurried, hurriedAtOnce: hurried }
          const verdict = judge({ trial, sighting, noise, glimpses: replay.glimpses ?? [], ...ends })
          const suspicions = verdict
            ? [{ trial, end: index, kind: isFault(verdict) ? verdict.kind : undefined }]
            : []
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
  async prove(
    { trial, end, kind }: Suspicion,
    isKnown: (kind: HuntKind, trial: Trial) => boolean,
  ): Promise<ProvenTrial | Judgement> {
    if (kind && isKnown(kind, trial)) return undefined
    const steps = upTo(end)
    const { verdict, evidence } = await this.examine(trial, steps, GRACE)
    if (!isFault(verdict)) return verdict
    const first: ProvenTrial = { ...evidence, fault: verdict, steps }
    if (isKnown(verdict.kind, trial)) return undefined
    const { outcome, noise } = this.patient.steps[end]
    if (!isEmpty(screenDifference(outcome, first.patientAtOnce, noise)))
      throw new StepError('patient replays end differently')
    if (verdict.kind === 'race' && verdict.screen.missing.some((line) => STILL_LOADING.test(line)))
      throw new StepError('the patient replay was still loading at its end')
    // The screening has seen it too, which is enough for a warning about one request.
    if (verdict.severity === 'warning' && trial.calls.length <= 1) return first

    // It has to be repeated anyway, so that is first tried with only the steps that it is likely to need.
    const likely = steps.filter((step) => this.isEssential(first, step) || trial.scope?.includes(step))
    const again =
      (likely.length < steps.length && (await this.tryAgain(first, trial, likely))) ||
      (await this.repeat(first, trial, steps))
    if (!again) throw new StepError('a difference showed once, and not again')
    for (const call of trial.calls.length > 1 ? trial.calls.slice(0, MAX_NARROWINGS) : []) {
      const narrower = await this.tryAgain(again, { ...trial, calls: [call] }, again.steps)
      if (narrower) return narrower
    }
    return again
  }

  /** Leaves out the steps that the fault does not need, one by one. */
  async shorten(proof: ProvenTrial): Promise<ProvenTrial> {
    const spare = proof.steps.filter((step) => !this.isEssential(proof, step))
    let best = proof
    for (const cut of spare.toReversed().slice(0, MAX_SHORTENINGS)) {
      const fewer = best.steps.filter((step) => step !== cut)
      best = (await this.tryAgain(proof, proof.trial, fewer)) ?? best
    }
    return best
  }

  async replay({ trial, steps }: ProvenTrial, onlooker: Onlooker, stage: Stage): Promise<void> {
    await new Prover(stage, this.patient).play(steps, GRACE, trial, onlooker)
  }

  /** The load, the change, the end, and the typing that a changed step submits. */
  private isEssential({ trial, sighting, steps }: ProvenTrial, index: number): boolean {
    const [step, next] = this.stage.journey.steps.slice(index)
    const changed = [trial.step, sighting.end]
    const isSubmitted = changed.includes(index + 1) && next.method === 'press' && step.method === 'fill'
    return isSubmitted || [0, ...changed, steps.at(-1)].includes(index)
  }

  /** With less in it, a replay may well not get to its end. */
  private tryAgain(first: ProvenTrial, trial: Trial, steps: number[]): Promise<ProvenTrial | undefined> {
    return this.repeat(first, trial, steps).catch(() => undefined)
  }

  private async repeat(first: ProvenTrial, trial: Trial, steps: number[]): Promise<ProvenTrial | undefined> {
    const { verdict, evidence } = await this.examine(trial, steps, LONG_GRACE)
    const isAlike =
      isFault(verdict) && verdict.kind === first.fault.kind && sharesSymptom(verdict, first.fault)
    return isAlike ? { ...evidence, fault: verdict, steps } : undefined
  }

  private async examine(
    trial: Trial,
    steps: number[],
    grace: Milliseconds,
  ): Promise<{ verdict: Judgement; evidence: Evidence }> {
    const { sighting, glimpses, ...hurried } = await this.play(steps, grace, trial)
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
    return { verdict: judge(evidence), evidence }
  }

  private playPatiently(steps: number[]): Promise<Baseline> {
    return PageReplay.run(this.stage, {}, async (replay) => {
      const { driver } = this.rehearsalOf(replay, steps, true)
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
      const rehearsal = this.rehearsalOf(replay, steps, true)
      let sighting: Sighting | undefined
      for (const index of steps)
        if (index === trial.step) sighting = await WAY_OF[trial.way](rehearsal, trial)
        else if (index > (sighting?.end ?? -1)) await rehearsal.driver.doPatiently(index)
      return { ...(await endsOf(rehearsal.driver, grace)), sighting, glimpses: replay.glimpses ?? [] }
    })
  }

  private rehearsalOf(replay: PageReplay, steps: number[], isCareful: boolean): Rehearsal {
    const { journey } = this.stage
    // With steps left out, a control that is missing is not going to come.
    const isWhole = steps.length === steps[steps.length - 1] + 1
    const driver = new Driver(replay, journey, this.patient, isWhole ? undefined : GRACE)
    return { driver, journey, patient: this.patient, steps, isCareful }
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

function sharesSymptom(...both: [HuntFault, HuntFault]): boolean {
  const [ours, theirs] = both.map(({ screen, writes, errors, isEmptied }) => [
    ...[...screen.missing, ...screen.extra],
    ...[...writes.missing, ...writes.extra].map(({ request }) => request.method),
    ...errors.map(({ name }) => name),
    ...(isEmptied ? ['emptied'] : []),
  ])
  return ours.length + theirs.length === 0 || ours.some((symptom) => theirs.includes(symptom))
}
