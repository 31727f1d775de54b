import type { EpochMilliseconds } from '../model/clock'
import type { RecordingData } from '../recording/recording-data'
import type { FieldName, Operator, Term } from './fields'
import { globMatcher, piecesOf } from '../model/glob'
import { choicesMatching, parseDuration, parseTime } from './values'

/** What was not recorded matches no value. */
export type Matcher<Value> = (value: Value | null) => boolean

const MAX_REMEMBERED = 5_000

function anyOf<Value>(matchers: ((value: Value) => boolean)[]): Matcher<Value> {
  const [only] = matchers
  if (matchers.length === 1) return (value) => value !== null && only(value)
  return (value) => value !== null && matchers.some((matches) => matches(value))
}

/** Folding case is slow and texts repeat, so each text's result is remembered. */
function remembering(matches: Matcher<string>): Matcher<string> {
  const verdicts = new Map<string | null, boolean>()
  return (text) => {
    const known = verdicts.get(text)
    if (known !== undefined) return known
    const verdict = matches(text)
    if (verdicts.size < MAX_REMEMBERED) verdicts.set(text, verdict)
    return verdict
  }
}

const folded = (text: string): string => text.normalize('NFKC').toLowerCase()

export function textMatcher({ values }: Term): Matcher<string> {
  const patterns = values.map(piecesOf)
  if (patterns.length > 1 && patterns.every((pieces) => pieces.length === 1)) {
    const texts = new Set<string | null>(patterns.flat())
    return (text) => texts.has(text)
  }
  return anyOf(values.map(globMatcher))
}

export function caselessMatcher(patterns: readonly string[]): Matcher<string> {
  const matches = anyOf(patterns.map((pattern) => globMatcher(folded(pattern))))
  return remembering((text) => text !== null && matches(folded(text)))
}

export function wordMatcher({ values }: Term): Matcher<string> {
  // A lone final backslash is doubled, or it would escape the star.
  return caselessMatcher(values.map((value) => `*${value.replace(/(?<!\\)((?:\\\\)*\\)$/, '$1\\')}*`))
}

/** A value with no star matches any part of the URL. One with a star must match the whole URL or its path. */
export function urlMatcher({ values }: Term): Matcher<string> {
  return remembering(
    anyOf(
      values.map((value) => {
        const pieces = piecesOf(value)
        const matches = globMatcher(value)
        if (pieces.length === 1) return (url: string) => url.includes(pieces[0])
        return (url: string) => matches(url) || matches(url.replace(/^\w+:\/\/[^/]*/, ''))
      }),
    ),
  )
}

export function choiceMatcher(field: FieldName, { values }: Term): Matcher<string> {
  const choices = new Set<string | null>(values.flatMap((value) => choicesMatching(field, value)))
  return (choice) => choices.has(choice)
}

const COMPARISONS: Record<Operator, (bound: number) => (value: number) => boolean> = {
  ':': (bound) => (value) => value === bound,
  '>': (bound) => (value) => value > bound,
  '>=': (bound) => (value) => value >= bound,
  '<': (bound) => (value) => value < bound,
  '<=': (bound) => (value) => value <= bound,
}

/** Epoch times are exact to 2⁻¹² ms, so 100.1 ms between two of them is not quite the number 100.1. */
const toClockStep = (length: number): number => Math.round(length * 4096) / 4096

/** For durations, counts and statuses, where `5xx` and `5*` are a whole class. */
export function numberMatcher({ operator, values }: Term): Matcher<number> {
  return anyOf(
    values.map((value) => {
      const bound = parseDuration(value)
      if (bound !== null) {
        const holds = COMPARISONS[operator](toClockStep(bound))
        return (number: number) => holds(toClockStep(number))
      }
      const prefix = value.replace(/[x*]+$/, '')
      return (status: number) => String(status).startsWith(prefix)
    }),
  )
}

export function timeMatcher(data: RecordingData, { field, values }: Term): Matcher<EpochMilliseconds> {
  const compare = COMPARISONS[field === 'after' ? '>=' : '<=']
  return anyOf(
    values.map((value) => compare(parseTime(value, data.table.bounds?.start ?? 0, data.now()) ?? NaN)),
  )
}
