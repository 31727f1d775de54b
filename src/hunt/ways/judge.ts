// Says what kind of fault, if any, a changed replay shows.
import { isIdempotencyKey } from '../../recording/request-meaning'
import {
  type EndDifference,
  doubtsBetween,
  isEmpty,
  linesOf,
  newErrors,
  type Noise,
  type PageOutcome,
  screenDifference,
  without,
  withoutNoise,
  writeDifference,
} from '../replay/outcome'
import type { AppCall } from '../replay/switchboard'
import type { HuntKind } from '../result'
import { fieldsOf } from '../tape/request'
import type { AskedRequest } from '../tape/tape-player'
import type { Trial } from './plan'
import type { Sighting } from './ways'

export interface Evidence {
  trial: Trial
  sighting: Sighting
  noise: Noise
  /** The two ends. */
  patient: PageOutcome
  hurried: PageOutcome
  /** The same two before long timers had fired, while any notice still stood. */
  patientAtOnce: PageOutcome
  hurriedAtOnce: PageOutcome
  /** What the hurried run showed in passing. */
  glimpses: PageOutcome[]
}

export interface HuntFault {
  kind: HuntKind
  severity: 'error' | 'warning'
  screen: EndDifference
  writes: EndDifference<AskedRequest>
  errors: Error[]
  /** For `unhandled-failure`: what stayed busy, or that the page was emptied. */
  stuck?: string[]
  isEmptied?: boolean
}

/** A list names the requests whose replies the tape could not vouch for. */
export type Judgement = HuntFault | { doubts: string[] } | undefined

const NONE = { missing: [], extra: [] }
const BUSY = /^progressbar|(?:…|\.\.\.)["']*$|\bloading\b/i
const DISABLED = /\[disabled\]/
/** The address and the document are there even on a blank page. */
const BLANK_LINES = 2

export const isFault = (verdict: Judgement): verdict is HuntFault =>
  verdict !== undefined && 'kind' in verdict

export function judge(evidence: Evidence): Judgement {
  const { trial, sighting } = evidence
  if (!sighting.wasMade || sighting.isExcused) return undefined
  if (trial.way === 'failed') return judgeFailure(evidence)
  return trial.way === 'twice' ? judgeRepeat(evidence) : judgeRace(evidence)
}

/** Whether two ends are the same, so that a replay can go on from one as from the other. */
export const isSameEnd = (patient: PageOutcome, hurried: PageOutcome, noise: Noise): boolean =>
  isEmpty(screenDifference(patient, hurried, noise)) &&
  isEmpty(writeDifference(patient, hurried, noise)) &&
  newErrors(patient, hurried).length === 0

/** A list of recent searches rightly lacks one that was replaced, and a count of saves one that was left out. */
function lacksOnlyReplacedStep(
  { missing, extra }: EndDifference,
  { trial, sighting: { replaced } }: Evidence,
): boolean {
  if (replaced === undefined) return false
  const wordsIn = (text: string): string[] =>
    text.toLowerCase().match(trial.way === 'early' ? /\p{L}+/gu : /[\p{L}\d]+/gu) ?? []
  const [ours, theirs] = [missing, extra].map((lines) =>
    lines.flatMap((line) => wordsIn(line.replace(/^\S+/, ''))),
  )
  const own = wordsIn(replaced)
  return without(theirs, ours).length === 0 && without(ours, theirs).every((word) => own.includes(word))
}

function judgeRace(evidence: Evidence): Judgement {
  const { patient, hurried, noise, sighting } = evidence
  const screen = screenDifference(patient, hurried, noise)
  const writes = writeDifference(patient, hurried, noise)
  const errors = newErrors(patient, hurried)
  if (isEmpty(writes) && errors.length === 0 && (isEmpty(screen) || lacksOnlyReplacedStep(screen, evidence)))
    return undefined
  const doubts = doubtsBetween(patient, hurried)
  // A write that went astray is itself a request that the tape cannot answer, and is proof all the same.
  const ofReads = doubtsBetween(patient, hurried, ({ isWrite }) => !isWrite)
  if (isEmpty(writes) ? doubts.length > 0 : ofReads.length > 0 && sighting.ignored === undefined)
    return { doubts }
  const seen = { screen, writes, errors: doubts.length > 0 ? [] : errors }
  return sighting.ignored === undefined
    ? { kind: 'race', severity: 'error', ...seen }
    : { kind: 'dropped-input', severity: 'warning', ...seen }
}

function judgeRepeat({ patient, hurried, noise, sighting, trial }: Evidence): Judgement {
  const [model] = trial.calls
  const count = ({ writes }: PageOutcome): number =>
    writes.filter(({ key }) => key === model.asked.key).length
  if (sighting.calls.length < 2 || count(hurried) <= count(patient) || hasIdempotencyKey(model))
    return undefined
  const screen = screenDifference(patient, hurried, noise)
  const seen = {
    kind: 'double-submit',
    screen,
    writes: { missing: [], extra: [model.asked] },
    errors: [],
  } satisfies Partial<HuntFault>
  if (/^(?:POST|PATCH)$/.test(model.sent.method)) return { ...seen, severity: 'error' }
  return isEmpty(screen) ? undefined : { ...seen, severity: 'warning' }
}

function hasIdempotencyKey({ sent }: AppCall): boolean {
  const fields = [...fieldsOf(sent).keys()].map((name) => name.replace(/^.*[.?]/, ''))
  return [...Object.keys(sent.headers), ...fields].some(isIdempotencyKey)
}

const allLinesOf = (outcome: PageOutcome | undefined): string[] =>
  outcome ? [...linesOf(outcome), ...outcome.notices] : []

function judgeFailure(evidence: Evidence): Judgement {
  const { patientAtOnce, hurriedAtOnce, hurried, noise, sighting, glimpses } = evidence
  const [failed] = sighting.calls
  const [success, atOnce, end, before, waiting] = [
    patientAtOnce,
    hurriedAtOnce,
    hurried,
    sighting.before,
    sighting.waiting,
  ].map(allLinesOf)
  const only = (lines: string[], others: string[]): string[] => withoutNoise(without(lines, others), noise)
  const isSame = (lines: string[], others: string[]): boolean =>
    only(lines, others).length + only(others, lines).length === 0
  const known = new Set([...success, ...before, ...waiting])
  const isTold = [...glimpses.map(allLinesOf), atOnce, end].some(
    (lines) =>
      withoutNoise(
        lines.filter((line) => !known.has(line)),
        noise,
      ).length > 0,
  )
  const doubts = doubtsBetween(patientAtOnce, hurried)
  const errors = newErrors(evidence.patient, hurried)

  const wasRetried = hurried.writes
    .slice(hurried.writes.indexOf(failed.asked) + 1)
    .some(({ key }) => key === failed.asked.key)
  const showsSuccess = !isSame(success, waiting) && !isSame(success, before)
  if (
    failed.asked.isWrite &&
    sighting.before &&
    showsSuccess &&
    isSame(success, atOnce) &&
    !isTold &&
    !wasRetried
  ) {
    const screen = { missing: [], extra: only(without(success, before), waiting) }
    return doubts.length > 0
      ? { doubts }
      : { kind: 'false-success', severity: 'error', screen, writes: NONE, errors }
  }

  const mayStayDisabled = isTold && !failed.asked.isWrite
  const stuck = without(waiting, [...success, ...before]).filter(
    (line) => end.includes(line) && (BUSY.test(line) || (DISABLED.test(line) && !mayStayDisabled)),
  )
  if (hurried.busyMarks > Math.max(patientAtOnce.busyMarks, sighting.before?.busyMarks ?? 0))
    stuck.push('aria-busy')
  // What stands both before the step and after its success has no reason to go.
  const lasting = success.filter((line) => before.includes(line)).slice(BLANK_LINES)
  const lost = only(lasting, end).length
  const isBlank = end.length <= BLANK_LINES && success.length > BLANK_LINES
  const isEmptied = !isTold && (isBlank || (lost > 1 && (failed.asked.isWrite || lost > lasting.length / 2)))
  if (errors.length === 0 && stuck.length === 0 && !isEmptied) return undefined
  if (doubts.length > 0) return { doubts }
  const screen = screenDifference(evidence.patient, hurried, noise)
  return { kind: 'unhandled-failure', severity: 'warning', screen, writes: NONE, errors, stuck, isEmptied }
}
