import { DEFAULT_MAX_EVENTS } from '../../recording/recording-data'
import type { Words } from '../messages'

const MB = 1024 * 1024

export const LIMITS = {
  fileBytes: 1024 * MB,
  events: DEFAULT_MAX_EVENTS,
  /** A recording may be set to hold more than the default, and its own file must open again. */
  fcpuEvents: 10_000_000,
  fcpuParts: 10_000,
  eventBytes: 16 * MB,
  /** A HAR entry holds a response's body, which is passed over and is no part of any event. */
  entryBytes: 256 * MB,
  /** So much text is in memory at once, at most. Of a long string, such as a body, only the start is held. */
  heldBytes: 64 * MB,
  depth: 200,
} as const

export class ImportError extends Error {
  override name = 'ImportError'
}

export class LimitError extends ImportError {
  constructor(
    words: Words,
    readonly limit: keyof typeof LIMITS,
    line?: number,
  ) {
    super(words.overLimit(words[limit], line))
  }
}

/**
 * At the rate so far, the whole file may pass the limit. It is then worth counting to the end first, which
 * is far quicker than importing up to the limit only to refuse.
 */
export function isHeadingOver(limit: number, soFar: number, fraction: number): boolean {
  return soFar > limit / 100 && soFar / fraction > limit * 0.9
}
