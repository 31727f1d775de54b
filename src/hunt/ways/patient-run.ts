// The patient replays, which every other replay is compared with.
import type { Milliseconds } from '../../model/clock'
import { firstLineOf } from '../../model/errors'
import type { Timer } from '../page/agent'
import type { Look } from '../page/look'
import { type Noise, noiseBetween, type PageOutcome } from '../replay/outcome'
import { PageReplay, type Stage } from '../replay/replay'
import type { AppCall } from '../replay/switchboard'
import { type Course, Driver } from './driver'

export interface PatientStep {
  /** Nothing if it has no control. */
  look?: Look
  /** In the second replay. What differs between the two cannot tell this control from another. */
  shakenLook?: Look
  calls: AppCall[]
  /** The timers that it set, and whose firing did something. */
  timers: Timer[]
  /** The keys of its requests and the addresses of its scripts. */
  expected: string[]
  /** How much of the page's time it took to settle. */
  took: Milliseconds
  outcome: PageOutcome
  noise: Noise
}

export interface PatientRun extends Course {
  /** As many as replayed. */
  steps: PatientStep[]
  /** Why the next step did not. */
  failure?: string
  refused: string[]
}

const LINGERING: Milliseconds = 1100

/** Replays twice, the second time shaken, and notes what differs between the two. */
export async function runPatiently(stage: Stage): Promise<PatientRun> {
  const patient = await runTwice(stage, false)
  if (!patient.failure && patient.refused.length === 0) return patient
  // The recorded user may have been too quick for a debounce, or have used something that soon goes away.
  const paced = await runTwice(stage, true)
  const isBetter = paced.steps.length - patient.steps.length || patient.refused.length - paced.refused.length
  return isBetter > 0 ? paced : patient
}

async function runTwice(stage: Stage, keepsRecordedPace: boolean): Promise<PatientRun> {
  const [first, second] = await Promise.all(
    [false, true].map((isShaken) => runOnce(stage, keepsRecordedPace, isShaken)),
  )
  const steps = first.steps.slice(0, second.steps.length).map((step, index): PatientStep => {
    const other = second.steps[index]
    return {
      ...step,
      shakenLook: other.look,
      expected: step.expected.filter((key) => other.expected.includes(key)),
      noise: noiseBetween(step.outcome, other.outcome),
    }
  })
  return { ...first, steps, failure: (first.steps.length <= second.steps.length ? first : second).failure }
}

function runOnce(stage: Stage, keepsRecordedPace: boolean, isShaken: boolean): Promise<PatientRun> {
  const { journey, lessons } = stage
  return PageReplay.run(stage, { isLearning: true, isShaken }, async (replay) => {
    const run: PatientRun = { steps: [], keepsRecordedPace, refused: [] }
    const driver = new Driver(replay, journey, { keepsRecordedPace, steps: [] })
    const { calls, player } = replay.board
    for (const index of journey.steps.keys()) {
      const [from, start] = [calls.length, replay.now]
      const scripts = [...journey.tape.scriptSteps].filter(([, step]) => step === index).map(([url]) => url)
      const taped = journey.tape.exchanges.filter(({ step, isAborted }) => step === index && !isAborted)
      const expected = (): string[] => [...scripts, ...taped.map(({ request }) => lessons.keyOf(request))]
      try {
        const look = await driver.doPatiently(index, expected)
        if (isShaken && !keepsRecordedPace) await driver.linger(LINGERING)
        run.steps.push({
          look,
          calls: calls.slice(from),
          timers: replay.effectiveTimers.filter(({ step }) => step === index),
          expected: expected().filter((key) => driver.hasAsked(key)),
          took: replay.now - start,
          outcome: await replay.observe(),
          noise: { lines: [], targets: new Set() },
        })
      } catch (error) {
        stage.signal.throwIfAborted()
        run.failure = firstLineOf(error)
        break
      }
    }
    return { ...run, refused: [...player.refused] }
  })
}
