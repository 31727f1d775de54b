import { DEFAULT_MAX_EVENTS } from '../../recording/recording-data'

const MB = 1024 * 1024

export const LIMITS = {
  fileBytes: 1024 * MB,
  events: DEFAULT_MAX_EVENTS,
  eventBytes: 16 * MB,
  /** A HAR entry holds a response's body, which is passed over and is no part of any event. */
  entryBytes: 256 * MB,
  depth: 200,
} as const

const BREACHES: Record<keyof typeof LIMITS, string> = {
  fileBytes: 'The file is over the limit of 1 GB after decompression.',
  events: 'The file is over the limit of 2,000,000 events.',
  eventBytes: 'An event is over the size limit of 16 MB for one event',
  entryBytes: 'An entry is over the size limit of 256 MB for one HAR entry',
  depth: 'A value is over the nesting limit of 200 levels deep',
}

/** The file cannot be opened, and the message tells its owner why. */
export class ImportError extends Error {
  override name = 'ImportError'
}

export class LimitError extends ImportError {
  constructor(
    readonly limit: keyof typeof LIMITS,
    line?: number,
  ) {
    super(line === undefined ? BREACHES[limit] : `${BREACHES[limit]} (line ${line}).`)
  }
}

/**
 * At the rate so far, the whole file may pass the limit. It is then worth counting to the end first, which
 * is far quicker than importing up to the limit only to refuse.
 */
export function isHeadingOver(limit: number, soFar: number, fraction: number): boolean {
  return soFar > limit / 100 && soFar / fraction > limit * 0.9
}
