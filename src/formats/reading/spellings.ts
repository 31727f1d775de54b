import type { EpochMilliseconds } from '../../model/clock'
import type { Words } from '../messages'
import type { Warnings } from './warnings'

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

export function recordOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {}
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined
}

const MAX_SPELLING = 80
const DECIMAL = /^[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?$/i
const GROUPED = /^[+-]?\d{1,3}(?:(?:,\d{3}){2,}|(?:[\s'_]\d{3})+|,\d{3}(?=\.))(?:\.\d+)?$/
/** `1,234` is left out, since it may mean either a thousand or one. */
const DECIMAL_COMMA = /^[+-]?(?:\d+,(?!\d{3}$)\d+|(?:0|\d{4,}),\d{3})$/

export function numberOf(value: unknown): number | undefined {
  let number = value
  if (typeof value === 'string' && value.length <= MAX_SPELLING) {
    const text = value.trim().replace('−', '-')
    if (DECIMAL.test(text)) number = Number(text)
    else if (GROUPED.test(text)) number = Number(text.replace(/[,\s'_]/g, ''))
    else if (DECIMAL_COMMA.test(text)) number = Number(text.replace(',', '.'))
  }
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined
}

export const MAX_TIME: EpochMilliseconds = 8.64e15

const YEAR_FIRST =
  /^(\d{4})[-/]?(\d\d)[-/]?(\d\d)[T\s](\d\d?):?(\d\d)(?::?(\d\d)(?:[.,](\d+))?)?(?:\s?([ap])m)?\s?(?:(Z|UTC|GMT)|(?:UTC|GMT)?([+-])(\d\d):?(\d\d)?)?$/i
/** A zone said again after its offset: Java's `[Europe/Paris]`, Go's ` CET`, and a `Z` appended in Python. */
const ZONE_AGAIN = /(?<=Z|[+-]\d\d:?\d\d)(?:\[[^\]]+\]|\s[A-Z]{3,5})$|(?<=\+00:?00)Z$/
const MONTH_IN_WORDS = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\d:\d\d/i
const HAS_ZONE = /\b(?:GMT|UTC?|[ECMP][SD]T)\b|\dZ|\s[+-]\d\d:?\d\d/i

/** A time as a number, a numeric string or a date. A date like 01/02/2026 is not guessed at. */
export function timeOf(value: unknown, warnings: Warnings): EpochMilliseconds | undefined {
  const number = numberOf(value)
  let time: number
  if (number !== undefined) time = inMilliseconds(number, warnings)
  else if (typeof value === 'string' && value.length <= MAX_SPELLING) time = parseDate(value.trim(), warnings)
  else return undefined
  return Math.abs(time) <= MAX_TIME ? time : undefined
}

const UNITS = [
  { name: 'seconds', perSecond: 1 },
  { name: 'microseconds', perSecond: 1e6 },
  { name: 'nanoseconds', perSecond: 1e9 },
] as const

/** A time of this century has a size that tells its unit. Undefined for milliseconds. */
export function otherUnitOf(time: number): (typeof UNITS)[number] | undefined {
  return UNITS.find(({ perSecond }) => time > 1.2e9 * perSecond && time < 4e9 * perSecond)
}

function inMilliseconds(time: number, warnings: Warnings): EpochMilliseconds {
  const unit = otherUnitOf(time)
  if (!unit) return time
  warnings.note(warnings.words.unitConverted(warnings.words[unit.name]))
  return Math.round(time * (1e6 / unit.perSecond)) / 1e3
}

/** `Date.parse` drops what is finer than a millisecond, and reads a time with no zone by the machine's. */
function parseDate(text: string, warnings: Warnings): EpochMilliseconds {
  const parts = YEAR_FIRST.exec(text.replace(ZONE_AGAIN, ''))
  if (!parts) {
    const dotNet = /^\/Date\((-?\d+)(?:[+-]\d{4})?\)\/$/.exec(text)
    if (dotNet) return Number(dotNet[1])
    if (!MONTH_IN_WORDS.test(text)) return NaN
    if (HAS_ZONE.test(text)) return Date.parse(text)
    warnings.note(warnings.words.noZone)
    return Date.parse(`${text} UTC`)
  }
  const [, year, month, day, hour, minute, second = '00', fraction = '', half, utc, sign, hours, minutes] =
    parts
  if (!utc && !sign) warnings.note(warnings.words.noZone)
  // Some releases of Proxyman follow the system's 12-hour clock.
  const hours24 = half ? (Number(hour) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : hour
  const zone = sign ? `${sign}${hours}:${minutes ?? '00'}` : 'Z'
  const whole = Date.parse(
    `${year}-${month}-${day}T${String(hours24).padStart(2, '0')}:${minute}:${second}${zone}`,
  )
  return whole + Number(`${fraction.slice(0, 3).padEnd(3, '0')}.${fraction.slice(3)}`)
}

export function quoted(value: unknown, words: Words): string {
  if (typeof value === 'object' && value !== null) return Array.isArray(value) ? words.aList : words.anObject
  const text = typeof value === 'string' ? JSON.stringify(value.slice(0, 60)) : String(value)
  return text.slice(0, 70)
}
