// The queries that list exactly what a figure was computed from.
import type { TimeRange } from '../../recording/scope'

/** This leaves out cancelled instructions, and those whose start is missing and which so have no duration. */
export const MEASURED = 'status:committed,failed duration>=0'

/** Error rates leave out the failures that provoking caused. */
export const failedUnless = (wasProvoked = false): string =>
  `status:failed duration>=0${wasProvoked ? ' provoked:false' : ''}`

export const measuredFrom = (duration: number): string =>
  `status:committed,failed duration>=${Math.floor(duration * 1000) / 1000}ms`

/** A time range alone would also hold those that started earlier and reach into it. */
export const startedIn = ({ start, end }: TimeRange): string => `after:${start} before:${end}`

/** This is just under the resolution of an epoch time. */
const INSTANT = 0.0002

/** A bucket's end belongs to the next one. */
export const startedInBucket = ({ start, end }: TimeRange): string => startedIn({ start, end: end - INSTANT })
