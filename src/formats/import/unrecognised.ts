import type { Words } from '../messages'
import { ImportError } from '../reading/limits'
import type { Warnings } from '../reading/warnings'

type PlainMessage = { [Name in keyof Words]: Words[Name] extends string ? Name : never }[keyof Words]

const BY_START: [RegExp, PlainMessage][] = [
  [/^$/, 'empty'],
  [/^\[object Object\]/, 'objectText'],
  [/^\[object Promise\]|^\{\s*\}\s*$/, 'emptyObject'],
  [/^\[\s*\]\s*$/, 'emptyList'],
  [/^\0?[^\0]\0[^\0]\0/, 'utf16'],
  [/^PK\p{Cc}/u, 'zip'],
  [/^%PDF/, 'pdf'],
  [/^<(?:!doctype html|html)/i, 'webPage'],
  [/^</, 'markup'],
  [/^[^{["][^]{0,200}[^\P{Cc}\s]|^\uFFFD/u, 'binary'],
  [/^\[\s*\{[^}]*"ph"\s*:/, 'chromeTrace'],
  [/^\{[^\n]*"type":\s*"(?:context-options|resource-snapshot)"|^\{"files":\[.*"stacks"/, 'playwrightTrace'],
  [/^\{\s*"data"\s*:\s*\[\s*\{\s*"traceID"/, 'jaeger'],
  [/^(?:[-\d.]+|true|false|"[^"\n]*")\s*$/, 'singleValue'],
  [/^[^{[\n][^\n]*[,;\t][^\n]*\n[^\n]*[,;\t]|^(?:"?\w+"?[,;\t]){2}/, 'csv'],
]

const TRACE_PART = /(?:trace|test)\.(?:trace|network)/
const ZIP_DIRECTORY_BYTES = 1 << 22

const BY_KEY = new Map<string, PlainMessage>([
  ['traceEvents', 'chromeTrace'],
  ['resourceLogs', 'otlpOther'],
  ['resourceMetrics', 'otlpOther'],
  ['constants', 'netLog'],
])

/** The refusal of a file in which no event was found. `warnings` hold what went wrong in reading it. */
export async function unrecognised(
  file: Blob,
  head: string,
  keys: ReadonlySet<string>,
  warnings: Warnings,
): Promise<ImportError> {
  const { words } = warnings
  // A ZIP archive lists its files at its end.
  const isTrace = head.startsWith('PK') && TRACE_PART.test(await file.slice(-ZIP_DIRECTORY_BYTES).text())
  return new ImportError(words.unrecognised(isTrace ? words.playwrightTrace : describe(head, keys, warnings)))
}

function describe(head: string, keys: ReadonlySet<string>, warnings: Warnings): string {
  const { words } = warnings
  const [start, faults] = [head.trim(), warnings.list()]
  if (!start && faults.includes(words.gzipDamaged)) return words.brokenGzip
  if (start === 'null' || start === 'undefined') return words.holdsOnly(start)
  for (const [pattern, phrase] of BY_START) if (pattern.test(start)) return words[phrase]
  for (const [key, phrase] of BY_KEY) if (keys.has(key)) return words[phrase]
  if (!/^[[{]/.test(head)) return words.plainText
  const names = [...keys].slice(0, 5).map((key) => JSON.stringify(key.slice(0, 40)))
  const isOurs = keys.has('events') || keys.size === 0 || warnings.beginsWithCutOff
  const asJson = isOurs ? words.unreadableJson : words.unrelatedJson(names)
  const description = keys.has('log')
    ? words.unreadableHar
    : keys.has('resourceSpans')
      ? words.unreadableOtlp
      : asJson
  return faults[0] ? words.withFault(description, faults[0]) : description
}
