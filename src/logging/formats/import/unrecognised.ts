import { ImportError } from '../reading/limits'

const ACCEPTED =
  'Accepted: a FrontCPU recording (JSON), a front-cpu export, events as a JSON array or JSON Lines, or a HAR; each may be gzipped.'

const BY_START: [RegExp, string][] = [
  [/^$/, 'is empty'],
  [/^(?:null|undefined)\s*$/, 'holds only "$&"'],
  [/^\[object Object\]/, 'holds the text "[object Object]": save JSON.stringify(…) of the object instead'],
  [/^\[object Promise\]|^\{\s*\}\s*$/, 'holds an empty object, as a promise that was not awaited gives'],
  [/^\[\s*\]\s*$/, 'holds an empty list'],
  [/^PK\p{Cc}/u, 'looks like a ZIP archive or a spreadsheet: unpack it first'],
  [/^%PDF/, 'looks like a PDF'],
  [/^<(?:!doctype html|html)/i, 'looks like a web page'],
  [/^</, 'looks like XML or HTML'],
  [/^[^{["][^]{0,200}[^\P{Cc}\s]|^\uFFFD/u, 'looks like binary data'],
  [/^\[\s*\{[^}]*"ph"\s*:/, 'looks like a Chrome trace, which can be exported but not opened'],
  [/^(?:[-\d.]+|true|false|"[^"\n]*")\s*$/, 'holds a single JSON value'],
  [
    /^[^{[\n][^\n]*[,;\t][^\n]*\n[^\n]*[,;\t]|^(?:"?\w+"?[,;\t]){2}/,
    'looks like a CSV, which can be exported but not opened',
  ],
]

const BY_KEY = new Map([
  ['traceEvents', 'looks like a Chrome trace, which can be exported but not opened'],
  ['resourceSpans', 'looks like OTLP spans, which can be exported but not opened'],
  ['constants', 'looks like a Chrome NetLog: save a HAR from the Network panel instead'],
])

/** The refusal of a file in which no event was found. `faults` are what went wrong in reading it. */
export function unrecognised(head: string, keys: ReadonlySet<string>, faults: string[]): ImportError {
  return new ImportError(`The file ${describe(head, keys, faults)}. ${ACCEPTED}`)
}

function describe(head: string, keys: ReadonlySet<string>, faults: string[]): string {
  if (!head.trim() && faults.some((fault) => fault.includes('gzip')))
    return 'is gzip data that is cut off or damaged'
  for (const [pattern, description] of BY_START) {
    if (pattern.test(head.trim())) return description.replace('$&', head.trim())
  }
  for (const [key, description] of BY_KEY) if (keys.has(key)) return description
  if (!/^[[{]/.test(head)) return 'looks like plain text, not JSON'
  const fault = faults[0] ? ` (${faults[0].replace(/^./, (first) => first.toLowerCase()).slice(0, -1)})` : ''
  if (keys.has('log')) return `looks like a HAR, but has no entry that can be read${fault}`
  const names = [...keys].slice(0, 5).map((key) => JSON.stringify(key.slice(0, 40)))
  const isOurs = keys.has('events') || keys.size === 0 || faults[0]?.includes('cut off')
  return isOurs
    ? `looks like JSON, but holds no event that can be read${fault}`
    : `looks like unrelated JSON, with the keys ${names.join(', ')}${fault}`
}
