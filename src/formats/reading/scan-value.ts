import { LIMITS } from './limits'

/** What `scanValue` returns in place of an end. Where the text ends in a string, it is `InString` less its start. */
export const Scan = { Unfinished: -1, Broken: -2, TooDeep: -3, InString: -4 } as const

const [QUOTE, COMMA, COLON, BACKSLASH, SPACE, NO_BREAK_SPACE] = [34, 44, 58, 92, 32, 160]
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [91, 93, 123, 125]
const BARE_WORD = /[\w.+-]+/y
const openers = new Uint8Array(LIMITS.depth + 1)

/**
 * Finds where the JSON value at `start` ends, without building it. It checks just enough of the grammar
 * that a lost quote or bracket shows at once, before it swallows the values that follow.
 */
export function scanValue(text: string, start: number): number {
  let depth = 0
  let previous = COLON
  for (let at = start; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code <= SPACE || code === NO_BREAK_SPACE) continue
    if (code === COMMA || code === COLON) {
      if (depth === 0) return Scan.Broken
    } else if (code === CLOSE_OBJECT || code === CLOSE_LIST) {
      // Each closing bracket is two codes after its opening one.
      if (depth === 0 || openers[depth--] !== code - 2) return Scan.Broken
      if (depth === 0) return at + 1
    } else {
      const inList = openers[depth] === OPEN_LIST
      const followsSeparator = previous === COMMA || previous === openers[depth]
      if (previous !== COLON && !(followsSeparator && (inList || code === QUOTE))) return Scan.Broken
      if (code === OPEN_OBJECT || code === OPEN_LIST) {
        if (depth === LIMITS.depth) return Scan.TooDeep
        openers[++depth] = code
      } else {
        at = code === QUOTE ? closingQuote(text, at) : lastOfWord(text, at)
        if (at < 0) return at
        if (depth === 0) return at + 1
      }
    }
    previous = code
  }
  return Scan.Unfinished
}

function closingQuote(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let before = at - 1
    while (text.charCodeAt(before) === BACKSLASH) before--
    if ((at - before) % 2 === 1) return at
  }
  return Scan.InString - opening
}

function lastOfWord(text: string, first: number): number {
  BARE_WORD.lastIndex = first
  if (!BARE_WORD.test(text)) return Scan.Broken
  return BARE_WORD.lastIndex === text.length ? Scan.Unfinished : BARE_WORD.lastIndex - 1
}
