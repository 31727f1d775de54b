import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import { FIELDS, type FieldName, type Operator } from './fields'
import { globMatcher } from '../model/glob'

const DURATION = /^(\d+(?:\.\d*)?|\.\d+) ?(us|μs|ms|s|)$/
const EXPONENTS: Record<string, number> = { us: -3, μs: -3, ms: 0, '': 0, s: 3 }

export function parseDuration(text: string): Milliseconds | null {
  const match = DURATION.exec(text)
  // The unit is applied as an exponent, since 1.1 × 1000 is not 1100 in floating point.
  return match && Number(`${match[1]}e${EXPONENTS[match[2]]}`)
}

const DATE_TIME = /^\d{4}-\d\d-\d\d(?:[t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?)?$/i
const TIME_OF_DAY = /^([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/

/** Epoch ms, an ISO date, a time of day, a time since the start (`30s`) or before now (`-30s`). */
export function parseTime(
  text: string,
  start: EpochMilliseconds,
  now: EpochMilliseconds,
): EpochMilliseconds | null {
  if (/^\d+(\.\d+)?$/.test(text)) return Number(text)
  const offset = parseDuration(text.replace(/^-/, ''))
  if (offset !== null) return text.startsWith('-') ? now - offset : start + offset
  const clock = TIME_OF_DAY.exec(text)
  if (clock)
    return new Date(start).setHours(Number(clock[1]), Number(clock[2]), 0, 0) + Number(clock[3] ?? 0) * 1000
  if (!DATE_TIME.test(text)) return null
  // A date alone is local midnight, like every other time without a zone.
  const time = Date.parse(text.length === 10 ? `${text}T00:00` : text.toUpperCase().replace(' ', 'T'))
  return Number.isNaN(time) ? null : time
}

const ALIASES = new Map([
  ['canceled', 'cancelled'],
  ['yes', 'true'],
  ['no', 'false'],
  ['4xx', 'http4xx'],
  ['5xx', 'http5xx'],
  ['409', 'conflict'],
])

const bare = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, '')

/** The choices of a field that a value stands for; several if it has a star. */
export function choicesMatching(field: FieldName, value: string): string[] {
  const matches = globMatcher(ALIASES.get(bare(value)) ?? bare(value))
  return (FIELDS[field].choices ?? []).filter((choice) => matches(bare(choice)))
}

/** A value as the form and the printed text hold it; null if the field cannot take it. */
export function canonicalValue(field: FieldName, operator: Operator, typed: string): string | null {
  const { kind } = FIELDS[field]
  if (kind === 'text') return typed
  const value = typed.normalize('NFKC').trim().toLowerCase()
  switch (kind) {
    case 'choice': {
      const choices = choicesMatching(field, value)
      return choices.length === 0 ? null : value.includes('*') ? value : choices[0]
    }
    case 'duration':
      return parseDuration(value) === null ? null : value.replace(' ', '')
    case 'count':
      return /^\d+$/.test(value) ? value : null
    case 'http':
      return (operator === ':' ? /^(\d{1,3}|\dxx|\d{0,2}\*)$/ : /^\d{1,3}$/).test(value) ? value : null
    case 'time':
      return parseTime(value, 0, 0) === null ? null : DATE_TIME.test(value) ? value.toUpperCase() : value
  }
}
