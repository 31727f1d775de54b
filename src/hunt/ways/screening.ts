// Most changes leave the page as the patient run has it, so one replay goes on from each to the next.
import { type PageOutcome, without, withoutNoise } from '../replay/outcome'
import { PageReplay, type Stage } from '../replay/replay'
import { Driver } from './driver'
import { type HuntFault, isFault, isSameEnd, judge } from './judge'
import type { PatientRun } from './patient-run'
import { canGiveError, type Trial } from './plan'
import { isSameControl, type Rehearsal, WAY_OF } from './ways'

/** A trial that may have gone wrong by the end of step `end`. */
export interface Suspicion {
  trial: Trial
  end: number
  /** What the screening took it for. */
  fault?: HuntFault
}

/** One replay that makes a change, and then as many of the waiting ones as it can. It proves nothing. */
export class Screening {
  /** Every trial that it has begun. */
  readonly taken: Trial[]
  readonly suspicions: Suspicion[] = []
  /** Their changes have shown nothing so far, but a later step may bring something into view. */
  unsettled: Trial[] = []
  private hasFailed = false

  /** It takes further trials out of `waiting`. */
  constructor(
    private readonly patient: PatientRun,
    private readonly first: Trial,
    private readonly waiting: Trial[],
  ) {
    this.taken = [first]
  }

  run(stage: Stage): Promise<void> {
    const { patient, first } = this
    const { journey } = stage
    return PageReplay.run(stage, {}, async (replay) => {
      const driver = new Driver(replay, journey, patient)
      const rehearsal = { driver, journey, patient, steps: [...patient.steps.keys()], isCareful: false }
      for (let index = 0; index < first.step; index++) await driver.doPatiently(index)
      let done = await this.try(rehearsal, first)
      while (done !== undefined && this.goesOnAfter(done)) {
        const trial = this.take(done + 1)
        done = await (trial ? this.try(rehearsal, trial) : this.follow(rehearsal, done + 1))
      }
      if (done !== undefined) this.unsettled = []
    })
  }

  /** A failure would hide what an earlier change had left, and may itself leave what would hide an error. */
  private fits(trial: Trial): boolean {
    if (trial.way === 'failed' && this.unsettled.length > 0) return false
    return !this.hasFailed || !canGiveError(trial)
  }

  private isWantedAfter(step: number): boolean {
    return this.waiting.some((trial) => trial.step > step && this.fits(trial))
  }

  private goesOnAfter(step: number): boolean {
    const isFollowed = this.unsettled.some(({ scope }) => step < (scope?.at(-1) ?? Infinity))
    return step + 1 < this.patient.steps.length && (isFollowed || this.isWantedAfter(step))
  }

  private take(step: number): Trial | undefined {
    const index = this.waiting.findIndex((trial) => trial.step === step && this.fits(trial))
    if (index < 0) return undefined
    this.taken.push(this.waiting[index])
    return this.waiting.splice(index, 1)[0]
  }

  /** This and the next two give the last step that was done, if the page is where the patient run has it. */
  private async try(rehearsal: Rehearsal, trial: Trial): Promise<number | undefined> {
    const { replay } = rehearsal.driver
    const sighting = await WAY_OF[trial.way](rehearsal, trial)
    const { end } = sighting
    const { outcome, noise } = this.patient.steps[end]
    const hurried = await replay.observe()
    const ends = { patient: outcome, patientAtOnce: outcome, hurried, hurriedAtOnce: hurried }
    const verdict = judge({ trial, sighting, noise, glimpses: replay.glimpses ?? [], ...ends })
    replay.glimpses = undefined
    if (verdict) this.suspicions.push({ trial, end, fault: isFault(verdict) ? verdict : undefined })
    if (trial.way === 'failed') {
      this.hasFailed = true
      // After a write that never reached the server, the tape has nothing to say.
      if (verdict || canGiveError(trial)) return undefined
      return this.isAsPatient(end, hurried) ? end : this.recover(rehearsal, end + 1)
    }
    if (verdict || !this.isAsPatient(end, hurried)) return undefined
    if (sighting.wasMade && !sighting.isExcused) this.unsettled.push(trial)
    return end
  }

  private async follow(rehearsal: Rehearsal, step: number): Promise<number | undefined> {
    const { driver } = rehearsal
    const look = await driver.doPatiently(step)
    if (this.isAsPatient(step, await driver.replay.observe())) return step
    const followed = this.unsettled.splice(0)
    if (isSameControl(rehearsal, step, look))
      this.suspicions.push(...followed.map((trial) => ({ trial, end: step })))
    return undefined
  }

  /** The step after a failed read often replaces what is missing. */
  private async recover(rehearsal: Rehearsal, step: number): Promise<number | undefined> {
    if (!this.isWantedAfter(step)) return undefined
    const { driver, journey } = rehearsal
    const look = await driver.replay.look(journey.steps[step])
    if (!isSameControl(rehearsal, step, look)) return undefined
    await driver.perform(step, look)
    await driver.settle(step)
    return this.isAsPatient(step, await driver.replay.observe()) ? step : undefined
  }

  /** The notice of one failure would hide whether the user is told of the next. */
  private isAsPatient(step: number, page: PageOutcome): boolean {
    const { outcome, noise } = this.patient.steps[step]
    const notices = this.hasFailed ? withoutNoise(without(page.notices, outcome.notices), noise) : []
    return notices.length === 0 && isSameEnd(outcome, page, noise)
  }
}
