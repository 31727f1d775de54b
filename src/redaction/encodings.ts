import { pastBrackets, percentDecoded } from './extents'
import { isGenerated } from './names'
import { fromBase64 } from './shapes'

const JSON_START = /\{(?=\s*")|(?<!\w)\[(?=[\s\d.,-]{0,200}(?:["{[]|true|false|null))|^"/g
/** Stands for a piece of JSON while the text around it is read. */
const PLACEHOLDER = /\[\uE000(\d+)\]/g
/** The number of failures is limited, since each may have read to the end of the text. */
const MAX_FAILURES = 8

/** Cleans the JSON in a text as values, and what lies around it as text. */
export function aroundJson(
  text: string,
  cleanValue: (value: unknown) => unknown,
  cleanText: (text: string) => string,
): string {
  const starts = new RegExp(JSON_START)
  const pieces: string[] = []
  let result = ''
  let done = 0
  for (let failures = 0, match; failures < MAX_FAILURES && (match = starts.exec(text));) {
    const end = match[0] === '"' ? text.length : pastBrackets(text, match.index)
    const json = text.slice(match.index, end)
    let value: unknown
    try {
      value = JSON.parse(json)
    } catch {
      failures++
      continue
    }
    const cleaned = cleanValue(value)
    const piece = cleaned === value ? json : JSON.stringify(cleaned)
    if (json.length === text.length) return piece
    result += `${text.slice(done, match.index)}[\uE000${pieces.push(piece) - 1}]`
    done = starts.lastIndex = end
  }
  if (done === 0) return cleanText(text)
  // A secret's name may stand before its JSON, as in `tokens: ["…"]`, and then the placeholder goes.
  return cleanText(result + text.slice(done)).replace(
    PLACEHOLDER,
    (whole, index: number) => pieces[index] ?? whole,
  )
}

export function insideEscapes(text: string, clean: (text: string) => string): string {
  if (!/%[\da-f]{2}/i.test(text)) return text
  return text.replace(/[^\s&?#="<>]+/g, (run) => {
    if (!/%[\da-f]{2}/i.test(run)) return run
    const decoded = percentDecoded(run)
    const cleaned = clean(decoded)
    if (cleaned === decoded) return run
    return cleaned.replace(/[^\w.~/:,@-]+/g, (part) =>
      new URLSearchParams({ v: part }).toString().slice(2).replaceAll('+', '%20'),
    )
  })
}

const ESCAPED_BRACKETS = [
  ['&lt;', '&gt;'],
  ['\\u003c', '\\u003e'],
]

/** Markup that is itself the content of markup, or of JSON that is cut off. */
export function insideEscapedMarkup(text: string, clean: (text: string) => string): string {
  for (const [opening, closing] of ESCAPED_BRACKETS) {
    if (!text.includes(opening)) continue
    text = text.replace(/[^<>]+/g, (run) => {
      if (!run.includes(opening)) return run
      const decoded = run.replaceAll(opening, '<').replaceAll(closing, '>')
      const cleaned = clean(decoded)
      return cleaned === decoded ? run : cleaned.replaceAll('<', opening).replaceAll('>', closing)
    })
  }
  return text
}

/** Only encoded JSON objects are looked for, since they all begin alike. */
export function insideBase64(text: string, clean: (text: string) => string): string {
  if (!text.includes('eyJ')) return text
  return text.replace(/(?<![A-Za-z\d])eyJ[\w+/-]{12,}=*/g, (run) => {
    const decoded = fromBase64(run) || fromBase64(run.slice(0, -1))
    return clean(decoded) === decoded ? run : 'redacted'
  })
}

/** A route, or the name of a heading. */
const PLAIN_FRAGMENT =
  /^(?:[/!:]|.*=|(?:[A-Z]?[a-z]+(?:[A-Z][a-z]+)*|[A-Z]?\d{1,10}|[^ -~]+)(?:[-_.:/](?:[A-Z]?[a-z]+|[A-Z]?\d{1,10})|\d{1,2}$)*$)/

/** A fragment that is neither parameters nor words is how links carry a key past the server. */
export function withoutOpaqueFragments(text: string): string {
  if (!text.includes('#')) return text
  return text.replace(
    /(?<![^\s"'(=])((?:https?:\/|wss?:\/)?\/[^\s"#]{0,2000}#)([^\s"<>)?]+)/g,
    (whole, address: string, fragment: string) =>
      PLAIN_FRAGMENT.test(percentDecoded(fragment.slice(0, 100)).replaceAll(' ', '-'))
        ? address + fragment.replace(/^[^/!].*/, withoutGeneratedValues)
        : `${address}redacted`,
  )
}

function withoutGeneratedValues(parameters: string): string {
  return parameters.replace(/=([^&]+)/g, (whole, value: string) =>
    isGenerated(value) && !value.includes('%') ? '=redacted' : whole,
  )
}
