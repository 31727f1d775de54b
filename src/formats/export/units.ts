import type { EpochMilliseconds, Milliseconds } from '../../model/clock'

const [YEAR_0, YEAR_10000] = [-62_167_219_200_000, 253_402_300_800_000]

/** With a year of four digits, which is all that readers take. */
export function isoTime(time: EpochMilliseconds): string {
  return new Date(Math.min(Math.max(time, YEAR_0), YEAR_10000 - 1)).toISOString()
}

/** A difference of epoch times is noise below a microsecond. */
export function toMicrosecond(length: Milliseconds): Milliseconds {
  return Math.round(length * 1000) / 1000
}
