/** All that an import tells its user. Every other language has this type, and so every message. */
export const english = {
  // Places, and the values found there
  line: (line: number): string => `line ${line}`,
  fromLine: (line: number): string => `the file from line ${line} on`,
  event: (number: number, line: number): string => `event ${number} (line ${line})`,
  entry: (number: number, line: number): string => `entry ${number} (line ${line})`,
  aList: 'a list',
  anObject: 'an object',
  seconds: 'seconds',
  microseconds: 'microseconds',
  nanoseconds: 'nanoseconds',

  // Why a record is skipped
  skipped: (where: string, cause: string): string => `Skipped ${where}: ${cause}.`,
  skippedMore: (count: number): string => `Skipped ${count} more.`,
  notJson: 'it is not valid JSON',
  cutOffThere: 'the file is cut off there',
  notAnEvent: (value: string): string => `it is ${value}, not an event`,
  noEventType: 'it has no eventType',
  noTimestamp: 'it has no timestamp',
  badTimestamp: (value: string): string =>
    `its timestamp, ${value}, is neither epoch ms nor an ISO 8601 time`,
  notText: (name: string, value: string): string => `its ${name} is ${value}, not text`,
  notAnEntry: (value: string): string => `it is ${value}, not an entry`,
  noUrl: 'it has no request URL',
  noStart: 'it has no startedDateTime',
  badStart: (value: string): string => `its startedDateTime, ${value}, is not an ISO 8601 time`,
  notANumber: (value: string): string => `${value} in its times or status is not a plain number`,
  tooLong: (time: number): string => `its time, ${time} ms, is too long to be one`,

  // Warnings about the whole file
  cutOffAt: (where: string): string => `The file is cut off at ${where}; all before that was read.`,
  gzipDamaged: 'The gzip data is cut off or damaged; what came before was read.',
  notUtf8: 'Some bytes are not UTF-8, and show as �. Save the file as UTF-8 to keep them.',
  mended: (line: number): string => `What begins at line ${line} is not strict JSON, and was read leniently.`,
  noEvents: 'The file holds no events.',
  noEntries: 'The file holds no entries.',
  noZone: 'Some times name no time zone, and were read as UTC. Durations are not affected.',
  unitConverted: (unit: string): string =>
    `Some times look like ${unit} since 1970, not milliseconds, and were read so.`,
  unitKept: (unit: string): string =>
    `Some times look like ${unit}, but were read as the milliseconds of this format.`,
  noDuration: 'Some entries have neither a time nor timings, and count as lasting 0 ms.',

  // Joining a HAR
  joinNeedsHar: 'Only a HAR can be joined to a recording, and this file holds events.',
  allTraced: 'The instructions that this HAR matches already have their network phases.',
  noneMatched:
    'No entry of this HAR has an X-Correlation-ID header that matches an instruction of the open recording. Open it by itself instead.',
  someUnmatched: (count: number, total: number): string =>
    `Left out ${count} of ${total} entries: no instruction has their X-Correlation-ID.`,
  someTraced: (count: number, total: number): string =>
    `Left out ${count} of ${total} entries: their instructions already have network phases.`,

  // Versions and limits
  newerVersion: (version: number, known: number): string =>
    `The recording is of format version ${version}, which is newer than the version ${known} that this release reads. Update frontcpu-devtools to open it.`,
  unknownVersion: (version: string, known: number): string =>
    `The recording has the unknown format version ${version}. This release reads version ${known}.`,
  fileBytes: 'The file is over the limit of 1 GB after decompression',
  events: 'The file is over the limit of 2,000,000 events',
  eventBytes: 'An event is over the size limit of 16 MB for one event',
  entryBytes: 'An entry is over the size limit of 256 MB for one HAR entry',
  depth: 'A value is over the nesting limit of 200 levels deep',
  overLimit: (breach: string, line?: number): string =>
    `${breach}${line === undefined ? '' : ` (line ${line})`}.`,

  // What a file that holds no events looks like
  unrecognised: (description: string): string =>
    `The file ${description}. Accepted: a FrontCPU recording (JSON), a front-cpu export, events as a JSON array or JSON Lines, or a HAR; each may be gzipped.`,
  withFault: (description: string, fault: string): string =>
    `${description} (${fault.charAt(0).toLowerCase()}${fault.slice(1, -1)})`,
  holdsOnly: (word: string): string => `holds only "${word}"`,
  unrelatedJson: (keys: string[]): string => `looks like unrelated JSON, with the keys ${keys.join(', ')}`,
  empty: 'is empty',
  objectText: 'holds the text "[object Object]": save JSON.stringify(…) of the object instead',
  emptyObject: 'holds an empty object, as a promise that was not awaited gives',
  emptyList: 'holds an empty list',
  zip: 'looks like a ZIP archive or a spreadsheet: unpack it first',
  pdf: 'looks like a PDF',
  webPage: 'looks like a web page',
  markup: 'looks like XML or HTML',
  binary: 'looks like binary data',
  chromeTrace: 'looks like a Chrome trace, which can be exported but not opened',
  singleValue: 'holds a single JSON value',
  csv: 'looks like a CSV, which can be exported but not opened',
  otlp: 'looks like OTLP spans, which can be exported but not opened',
  netLog: 'looks like a Chrome NetLog: save a HAR from the Network panel instead',
  brokenGzip: 'is gzip data that is cut off or damaged',
  plainText: 'looks like plain text, not JSON',
  unreadableHar: 'looks like a HAR, but has no entry that can be read',
  unreadableJson: 'looks like JSON, but holds no event that can be read',
}

export type Words = typeof english
