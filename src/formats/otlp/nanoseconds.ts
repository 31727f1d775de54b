// Nanoseconds since 1970 are past what a double holds exactly, so they go through BigInt.
import type { EpochMilliseconds } from '../../model/clock'
import { MAX_TIME } from '../reading/spellings'

/** Whole microseconds where those give the same time back, since an epoch time is barely finer. */
export function nanosecondsOf(time: EpochMilliseconds): string {
  if (!(time > 0)) return '0'
  const whole = Math.floor(time)
  const micro = Math.round((time - whole) * 1e3)
  const fraction = whole + micro / 1e3 === time ? micro * 1e3 : Math.round((time - whole) * 1e6)
  return String(BigInt(whole) * 1_000_000n + BigInt(fraction))
}

/** The standard asks for a string of digits. Some producers write a number. */
export function timeFromNanoseconds(value: unknown): EpochMilliseconds | undefined {
  const isDigits = typeof value === 'string' && /^\d{1,22}$/.test(value.trim())
  if (!isDigits && !(typeof value === 'number' && value >= 0 && value < 1e22)) return undefined
  const nanoseconds = BigInt(typeof value === 'number' ? Math.round(value) : (value as string))
  const time = Number(nanoseconds / 1_000_000n) + Number(nanoseconds % 1_000_000n) / 1e6
  return time <= MAX_TIME ? time : undefined
}
