import type { Words } from '../messages'
import { ImportError } from '../reading/limits'
import type { Warnings } from '../reading/warnings'

/** The name of a message that takes no values. */
type Phrase = { [Name in keyof Words]: Words[Name] extends string ? Name : never }[keyof Words]

const BY_START: [RegExp, Phrase][] = [
  [/^$/, 'empty'],
  [/^\[object Object\]/, 'objectText'],
  [/^\[object Promise\]|^\{\s*\}\s*$/, 'emptyObject'],
  [/^\[\s*\]\s*$/, 'emptyList'],
  [/^PK\p{Cc}/u, 'zip'],
  [/^%PDF/, 'pdf'],
  [/^<(?:!doctype html|html)/i, 'webPage'],
  [/^</, 'markup'],
  [/^[^{["][^]{0,200}[^\P{Cc}\s]|^\uFFFD/u, 'binary'],
  [/^\[\s*\{[^}]*"ph"\s*:/, 'chromeTrace'],
  [/^(?:[-\d.]+|true|false|"[^"\n]*")\s*$/, 'singleValue'],
  [/^[^{[\n][^\n]*[,;\t][^\n]*\n[^\n]*[,;\t]|^(?:"?\w+"?[,;\t]){2}/, 'csv'],
]

const BY_KEY = new Map<string, Phrase>([
  ['traceEvents', 'chromeTrace'],
  ['resourceSpans', 'otlp'],
  ['constants', 'netLog'],
])

/** The refusal of a file in which no event was found. `warnings` hold what went wrong in reading it. */
export function unrecognised(head: string, keys: ReadonlySet<string>, warnings: Warnings): ImportError {
  return new ImportError(warnings.words.unrecognised(describe(head, keys, warnings)))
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
  const description = keys.has('log') ? words.unreadableHar : asJson
  return faults[0] ? words.withFault(description, faults[0]) : description
}
