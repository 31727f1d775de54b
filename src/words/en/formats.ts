/** All that an import or an export tells its user. Every other language has this type, and so every message. */
export const english = {
  line: (line: number): string => `line ${line}`,
  fromLine: (line: number): string => `the file from line ${line} on`,
  event: (number: number, line: number): string => `event ${number} (line ${line})`,
  entry: (number: number, line: number): string => `entry ${number} (line ${line})`,
  restOfLine: (line: number): string => `the rest of line ${line}`,
  span: (number: number, line: number): string => `span ${number} (line ${line})`,
  message: (number: number, entry: number): string => `socket message ${number} of entry ${entry}`,
  part: (number: number, total: number): string => `part ${number} of ${total}`,
  aList: 'a list',
  anObject: 'an object',
  seconds: 'seconds',
  microseconds: 'microseconds',
  nanoseconds: 'nanoseconds',

  skipped: (where: string, cause: string): string => `Skipped ${where}: ${cause}.`,
  skippedMore: (count: number): string => `Skipped ${count} more.`,
  notJson: 'it is not valid JSON',
  cutOffThere: 'the file is cut off there',
  damagedPart: (events: number): string => `it is damaged, and its ${events} events are lost`,
  notAnEvent: (value: string): string => `it is ${value}, not an event`,
  noEventType: 'it has no eventType',
  noTimestamp: 'it has no timestamp',
  badTimestamp: (value: string): string =>
    `its timestamp, ${value}, is neither epoch ms nor an ISO 8601 time`,
  notText: (name: string, value: string): string => `its ${name} is ${value}, not text`,
  notAnEntry: (value: string): string => `it is ${value}, not an entry`,
  notASpan: (value: string): string => `it is ${value}, not a span`,
  noSpanId: 'it has no spanId',
  badSpanTime: (value: string): string => `its time, ${value}, is not a number of nanoseconds since 1970`,
  notAMessage: 'it has no time, or is neither sent nor received',
  noUrl: 'it has no request URL',
  noStart: 'it has no startedDateTime',
  badStart: (value: string): string => `its startedDateTime, ${value}, is not an ISO 8601 time`,
  notANumber: (value: string): string => `${value} in its times or status is not a plain number`,
  tooLong: (time: number): string => `its time, ${time} ms, is too long to be one`,

  cutOffAt: (where: string): string => `The file is cut off at ${where}; all before that was read.`,
  cutOffParts: (where: string, events: number): string =>
    `The file is cut off at ${where}; all before that was read, and ${events} events are lost.`,
  noContents: (otherParts: number): string =>
    `The start of the file is damaged${otherParts > 0 ? `, as are ${otherParts} other parts` : ''}. Its reloads and gaps are lost, and whether events are missing cannot be told.`,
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
  noMessageTimes: 'Some socket messages have no time, and are placed at the start of their socket.',
  repeatedSpans: (count: number): string => `Left out ${count} spans that repeat the id of another.`,
  noDuration: 'Some entries have neither a time nor timings, and count as lasting 0 ms.',

  joinNeedsHar: 'Only a HAR can be joined to a recording, and this file holds events.',
  allTraced: 'The instructions that this HAR matches already have their network phases.',
  noneMatched:
    'No entry of this HAR has an X-Correlation-ID header that matches an instruction of the open recording. Open it by itself instead.',
  someUnmatched: (count: number, total: number): string =>
    `Left out ${count} of ${total} entries: no instruction has their X-Correlation-ID.`,
  someTraced: (count: number, total: number): string =>
    `Left out ${count} of ${total} entries: their instructions already have network phases.`,

  newerVersion: (version: number, known: number): string =>
    `The recording is of format version ${version}, which is newer than the version ${known} that this release reads. Update frontcpu-devtools to open it.`,
  unknownVersion: (version: string, known: number): string =>
    `The recording has the unknown format version ${version}. This release reads version ${known}.`,
  fileBytes: 'The file is over the limit of 1 GB after decompression',
  events: 'The file is over the limit of 2,000,000 events',
  fcpuEvents: 'The file is over the limit of 10,000,000 events for an fcpu file',
  fcpuParts: 'The file is over the limit of 10,000 parts for an fcpu file',
  eventBytes: 'An event is over the size limit of 16 MB for one event',
  entryBytes: 'An entry is over the size limit of 256 MB for one HAR entry',
  heldBytes: 'A value is over the size limit of 64 MB, not counting its bodies',
  depth: 'A value is over the nesting limit of 200 levels deep',
  overLimit: (breach: string, line?: number): string =>
    `${breach}${line === undefined ? '' : ` (line ${line})`}.`,

  wouldNotOpen: (breach: string, isFcpu: boolean): string =>
    `${breach}, so it would not open again. Export ${isFcpu ? '' : 'it as fcpu, or '}a time range or a query.`,
  noRequests: 'There are no requests in what was chosen, so a HAR would be empty. Export it as fcpu or JSON.',
  clearedMeanwhile: 'The recording was cleared while it was being exported.',

  unrecognised: (description: string): string =>
    `The file ${description}. Accepted: a FrontCPU recording (fcpu or JSON), a front-cpu export, events as a JSON array or JSON Lines, a HAR, or OTLP/JSON spans; each may be gzipped.`,
  withFault: (description: string, fault: string): string =>
    `${description} (${fault.charAt(0).toLowerCase()}${fault.slice(1, -1)})`,
  holdsOnly: (word: string): string => `holds only "${word}"`,
  unrelatedJson: (keys: string[]): string => `looks like unrelated JSON, with the keys ${keys.join(', ')}`,
  empty: 'is empty',
  objectText: 'holds the text "[object Object]": save JSON.stringify(…) of the object instead',
  emptyObject: 'holds an empty object, as a promise that was not awaited gives',
  emptyList: 'holds an empty list',
  zip: 'looks like a ZIP archive or a spreadsheet: unpack it first',
  utf16: 'looks like UTF-16 with no byte order mark: save it as UTF-8',
  pdf: 'looks like a PDF',
  webPage: 'looks like a web page',
  markup: 'looks like XML or HTML',
  binary: 'looks like binary data',
  chromeTrace: 'looks like a Chrome trace, which can be exported but not opened',
  singleValue: 'holds a single JSON value',
  csv: 'looks like a CSV, which can be exported but not opened',
  otlpOther: 'looks like OTLP logs or metrics, and only spans open',
  jaeger: "looks like Jaeger's own JSON: fetch the trace as OTLP from its /api/v3/traces instead",
  playwrightTrace:
    'is a Playwright trace, which "npx playwright show-trace" opens. For a recording of a test, import test from "frontcpu-devtools/playwright", which attaches one to the report',
  unreadableOtlp: 'looks like OTLP, but has no span that can be read',
  netLog: 'looks like a Chrome NetLog: save a HAR from the Network panel instead',
  brokenGzip: 'is gzip data that is cut off or damaged',
  plainText: 'looks like plain text, not JSON',
  unreadableFcpu: 'The file is an fcpu recording, but is so damaged or cut off that no event can be read.',
  unreadableHar: 'looks like a HAR, but has no entry that can be read',
  unreadableJson: 'looks like JSON, but holds no event that can be read',
}

export type Words = typeof english
