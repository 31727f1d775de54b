// In every pattern that a user writes, `*` stands for any text, and a backslash makes a star or a backslash plain.
import { Cache } from './cache'
import { entryOf } from './collections'

export function literal(text: string): string {
  return text.replace(/[\\*]/g, '\\$&')
}

export function piecesOf(pattern: string): string[] {
  const pieces = ['']
  for (const [token] of pattern.matchAll(/\\[\\*]|[^]/g)) {
    if (token === '*') pieces.push('')
    else pieces[pieces.length - 1] += token.at(-1)
  }
  return pieces
}

/** Searches for each piece in turn, where a regular expression could backtrack for ever. */
export function globMatcher(pattern: string): (text: string) => boolean {
  const [first, ...middle] = piecesOf(pattern)
  const last = middle.pop()
  if (last === undefined) return (text) => text === first
  return (text) => {
    if (!text.startsWith(first)) return false
    let from = first.length
    for (const piece of middle) {
      const found = text.indexOf(piece, from)
      if (found < 0) return false
      from = found + piece.length
    }
    return text.length - last.length >= from && text.endsWith(last)
  }
}

const matchers = /* @__PURE__ */ new Cache<string, (text: string) => boolean>(1_000)

export function matchesGlob(pattern: string, text: string): boolean {
  return entryOf(matchers, pattern, () => globMatcher(pattern))(text)
}
