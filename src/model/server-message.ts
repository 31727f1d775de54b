const LONGEST_MESSAGE = 300
const LONGEST_PARSED = 1_000_000
const MESSAGE_KEYS = ['message', 'detail', 'error_description', 'error', 'errors', 'json', 'msg', 'title']

/** Undefined for text that is no JSON, or too long to parse on an app's thread. */
export function parsedJson(text: string): unknown {
  if (text.length > LONGEST_PARSED || !/^\s*[[{]/.test(text)) return undefined
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

export function httpErrorText(status: number, body?: unknown): string {
  const message = serverMessage(body)
  return message ? `HTTP ${status}: ${message}` : `HTTP ${status}`
}

/** What an error's body says, in one short line. `body` is its text, or what that parses to. */
export function serverMessage(body: unknown): string | undefined {
  if (typeof body !== 'string') return messageIn(body) ?? startOfJson(body)
  const start = body.slice(0, 20 * LONGEST_MESSAGE)
  const isPage = /^\s*<(?:!doctype html|html)/i.test(start)
  const ofPage = /<pre>([^<]+)/i.exec(start) ?? /<(?:title|h1)>([^<]+)/i.exec(start)
  return messageIn(parsedJson(body)) ?? oneLine(isPage ? (ofPage?.[1] ?? '') : start)
}

export function messageIn(value: unknown, depth = 0): string | undefined {
  if (typeof value === 'string') return oneLine(value)
  if (typeof value !== 'object' || value === null || depth > 3) return undefined
  const members: unknown[] = Array.isArray(value)
    ? value.slice(0, 10)
    : MESSAGE_KEYS.map((key) => (value as Record<string, unknown>)[key])
  for (const member of members) {
    const message = messageIn(member, depth + 1)
    if (message) return message
  }
  return undefined
}

function startOfJson(value: unknown): string | undefined {
  const isPlain = Array.isArray(value) || Object.prototype.toString.call(value) === '[object Object]'
  try {
    return isPlain && Object.keys(value as object).length > 0 ? oneLine(JSON.stringify(value)) : undefined
  } catch {
    return undefined
  }
}

/** Cut between words where it can be, so that half a token is not left for redaction to miss. */
function oneLine(text: string): string | undefined {
  const line = text
    .slice(0, 4 * LONGEST_MESSAGE)
    .replace(/\s+/g, ' ')
    .trim()
  if (line.length <= LONGEST_MESSAGE) return line || undefined
  return `${line.slice(0, LONGEST_MESSAGE).replace(/[\w.+/=-]+$/, '')}…`
}
