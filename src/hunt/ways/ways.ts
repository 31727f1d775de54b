// The five ways to change a step. Each does its steps, lets the page settle, and says what it saw on the way.
import type { Journey } from '../journey'
import type { Look } from '../page/look'
import { isEmpty, type PageOutcome, screenDifference } from '../replay/outcome'
import type { AppCall, Treatment } from '../replay/switchboard'
import type { Way } from '../result'
import { typeOf } from '../tape/request'
import type { AskedRequest } from '../tape/tape-player'
import { AT_ONCE, type Driver } from './driver'
import type { PatientRun } from './patient-run'
import type { Trial } from './plan'

export interface Sighting {
  /** The last step that was done. */
  end: number
  /** Whether the change came about. It does not if the next step's control is absent, say. */
  wasMade: boolean
  /** This run's requests that were held, repeated or failed. */
  calls: AppCall[]
  /** The hurried step that had no effect. */
  ignored?: number
  /** The hurried step that repeated the one before it. */
  repeated?: number
  /** The words of the trial's own step, if a hurried step sent the same type of request in its place. */
  replaced?: string
  /** The app ignored a repeat, or took it as a second wish. Either is sound. */
  isExcused?: boolean
  /** For `failed`: the page before the step, and while it waited for the reply. */
  before?: PageOutcome
  waiting?: PageOutcome
}

export interface Rehearsal {
  driver: Driver
  journey: Journey
  patient: PatientRun
  /** The steps that this replay does. */
  steps: readonly number[]
  /** It also looks at the page between steps, which only a proof needs. */
  isCareful: boolean
}

const TYPING = /^(?:fill|type|press|insertText|selectOption|check|uncheck|go\w+)$/

export const WAY_OF: Record<Way, (rehearsal: Rehearsal, trial: Trial) => Promise<Sighting>> = {
  async late(rehearsal, trial) {
    const held = await begin(rehearsal, trial, trial.isRest ? 'rest' : 'whole')
    const sighting = await hurryOn(rehearsal, trial, held())
    return end(rehearsal, sighting, held())
  },

  async early(rehearsal, trial) {
    const { driver } = rehearsal
    await driver.perform(trial.step, await driver.waitForControl(trial.step))
    await driver.settle(trial.step, AT_ONCE)
    return end(rehearsal, await hurryOn(rehearsal, trial, []), [])
  },

  async swapped(rehearsal, trial) {
    const calls = (await begin(rehearsal, trial, 'whole'))()
    return end(rehearsal, { end: trial.step, wasMade: calls.length > 0, calls }, calls.toReversed(), true)
  },

  async twice(rehearsal, trial) {
    const { driver, journey, patient } = rehearsal
    const { step } = trial
    const held = await begin(rehearsal, trial, 'whole')
    const [look, first] = [await driver.replay.look(journey.steps[step]), patient.steps[step].look]
    // The second press of a double click lands on the same control, even if its label has changed.
    const wasMade = held().length > 0 && look?.obstacle === first?.obstacle && look?.row === first?.row
    const isExcused = wasMade && (await changesScreen(rehearsal, step, look)) === true
    return end(rehearsal, { end: step, wasMade, calls: held(), isExcused }, held())
  },

  async failed(rehearsal, trial) {
    const { driver, patient, isCareful } = rehearsal
    const { replay } = driver
    const known = patient.steps[trial.step - 1]?.outcome
    const before = known && isCareful ? await replay.observe() : known
    const calls = (await begin(rehearsal, trial, 'fail'))()
    const waiting = await replay.observe()
    replay.glimpses = []
    return end(rehearsal, { end: trial.step, wasMade: calls.length > 0, calls, before, waiting }, calls)
  },
}

/** Does the trial's own step, with its requests treated. It gives a way to list those. */
async function begin(
  { driver }: Rehearsal,
  { step, calls: models }: Trial,
  treatment: Treatment,
): Promise<() => AppCall[]> {
  const { board } = driver.replay
  const treated = new Set<unknown>()
  board.treat = (asked) => {
    const isChosen = asked.step === step && models.some((model) => model.asked.key === asked.key)
    if (!isChosen || (treatment === 'fail' && treated.size > 0)) return undefined
    treated.add(asked)
    return treatment
  }
  await driver.doPatiently(step, () => models.map(({ asked }) => asked.key))
  return () => board.calls.filter(({ asked }) => treated.has(asked))
}

/** Lets the held replies go, all together or each after the page has settled from the one before. */
async function end(
  rehearsal: Rehearsal,
  sighting: Sighting,
  held: AppCall[],
  isOneByOne = false,
): Promise<Sighting> {
  const { driver, patient } = rehearsal
  driver.replay.board.treat = () => undefined
  for (const call of held) {
    call.hold = undefined
    if (isOneByOne) await driver.settle(sighting.end, AT_ONCE)
  }
  await driver.settle(sighting.end)
  const { repeated } = sighting
  if (repeated === undefined) return sighting
  // A repeat was ignored if the page ends where the patient user was before repeating.
  const { outcome, noise } = patient.steps[repeated - 1]
  const isIgnored =
    repeated < sighting.end || isEmpty(screenDifference(outcome, await driver.replay.observe(), noise))
  return { ...sighting, isExcused: isIgnored }
}

/** Does the steps after the trial's own, as far as a user could. */
async function hurryOn(rehearsal: Rehearsal, trial: Trial, calls: AppCall[]): Promise<Sighting> {
  const { driver, journey, patient } = rehearsal
  const { board } = driver.replay
  const meant = (all: AppCall[]): AskedRequest[] =>
    all.filter(({ isPoll, sent }) => !isPoll && !journey.tape.isReport(sent)).map(({ asked }) => asked)
  const sighting: Sighting = { end: trial.step, wasMade: false, calls }
  if (trial.way === 'late' && calls.length === 0) return sighting
  for (const index of rehearsal.steps.filter((one) => one > trial.step && one <= trial.until)) {
    const look = await driver.replay.look(journey.steps[index])
    if (!isSameControl(rehearsal, index, look)) break
    const from = board.calls.length
    const hasChanged = await changesScreen(rehearsal, index, look, trial.way === 'early')
    const [sent, patientSent] = [board.calls.slice(from), patient.steps[index].calls].map(meant)
    const isNothingNew = sent.every(({ key }) => calls.some((call) => call.asked.key === key))
    const { outcome, noise } = patient.steps[index]
    const hadEffect =
      patientSent.length > 0 || !isEmpty(screenDifference(patient.steps[index - 1].outcome, outcome, noise))
    if (isNothingNew && isRepeat(rehearsal, sighting.end, index)) sighting.repeated ??= index
    else if (sent.length === 0 && hadEffect && hasChanged === false) sighting.ignored ??= index
    if (isReplaced(rehearsal, trial, patientSent)) sighting.replaced = wordsOf(rehearsal, trial.step)
    sighting.end = index
    sighting.wasMade = true
  }
  return sighting
}

/** Does a step. Only a careful replay can say whether it changed the screen. */
async function changesScreen(
  rehearsal: Rehearsal,
  index: number,
  look?: Look,
  isQuick = false,
): Promise<boolean | undefined> {
  const { driver, patient, isCareful } = rehearsal
  const before = isCareful ? await driver.replay.observe() : undefined
  await driver.perform(index, look)
  await driver.settle(index, isQuick ? AT_ONCE : undefined)
  return (
    before && !isEmpty(screenDifference(before, await driver.replay.observe(), patient.steps[index].noise))
  )
}

/** Whether the hurried user has the control before them that the patient user had. */
export function isSameControl(
  { journey, patient }: Rehearsal,
  index: number,
  look: Look | undefined,
): boolean {
  const { look: seen, shakenLook, calls } = patient.steps[index]
  if (!look || !seen) return true
  const withoutCounts = (name: string): string => (/\p{L}/u.test(name) ? name.replace(/\d+/g, '') : name)
  const isAlike = (trait: keyof Look): boolean =>
    look[trait] === seen[trait] || seen[trait] !== shakenLook?.[trait]
  const isNamedAlike = isAlike('name') || withoutCounts(look.name) === withoutCounts(seen.name)
  // A link is the same wherever it leads to the same place. A field or a Delete button belongs to the record that is shown.
  const isAboutRecord = TYPING.test(journey.steps[index].method) || calls.some(({ asked }) => asked.isWrite)
  // A star or a dot in a heading marks unsaved changes, and does not make it another record's.
  const wordsOf = ({ heading }: Look): string => heading.replace(/[^\p{L}\p{N}]/gu, '')
  const isSameRecord = isAlike('path') && (isAlike('heading') || wordsOf(look) === wordsOf(seen))
  const isSamePlace = isAlike('row') && isAlike('isChecked') && (isSameRecord || !isAboutRecord)
  return look.obstacle === seen.obstacle && isNamedAlike && isAlike('sort') && isSamePlace
}

/** A later search takes the place of an earlier one, as a later save does of one that was never sent. */
function isReplaced({ patient }: Rehearsal, { way, step }: Trial, sent: readonly AskedRequest[]): boolean {
  const earlier = patient.steps[step].calls
    .map(({ asked }) => asked)
    .filter(({ isWrite }) => way === 'early' || !isWrite)
  return earlier.some((one) =>
    sent.some(
      ({ request, key }) => typeOf(request) === typeOf(one.request) && (way === 'early' || key !== one.key),
    ),
  )
}

function wordsOf({ journey, patient }: Rehearsal, step: number): string {
  return `${journey.steps[step].args[0] ?? ''} ${patient.steps[step].look?.name ?? ''}`
}

function isRepeat({ journey, patient }: Rehearsal, ...both: [number, number]): boolean {
  const [first, second] = both.map((index) => {
    const { pause, ...call } = journey.steps[index]
    return JSON.stringify([call, patient.steps[index].look?.row])
  })
  return first === second
}
