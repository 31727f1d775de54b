// Where a value ends in a text that may be cut off, and so cannot be given to a parser.

/** A quote as it stands in plain text, in a JSON string at any depth, or in markup. */
export const QUOTE = String.raw`\\{0,15}["'\x60]|&quot;`

const OPENING_QUOTE = new RegExp(`"""|${QUOTE}`, 'y')
const BRACKET_OR_QUOTE = new RegExp(`[[\\]{}]|${QUOTE}`, 'g')

export function quoteAt(text: string, at: number): string {
  OPENING_QUOTE.lastIndex = at
  return OPENING_QUOTE.exec(text)?.[0] ?? ''
}

/** Where the closing quote of the string whose content starts at `from` is, or the text's end. */
export function closingQuote(text: string, from: number, quote: string): number {
  // Each level of escaping doubles the backslashes.
  const period = 2 * (quote.lastIndexOf('\\') + 2)
  for (let at = text.indexOf(quote, from); at >= 0; at = text.indexOf(quote, at + 1)) {
    let backslashes = 0
    while (at - backslashes > from && text[at - backslashes - 1] === '\\') backslashes++
    if (backslashes % period === 0) return at
  }
  return text.length
}

/** Just past the bracket that closes the one at `from`, or the text's end. */
export function pastBrackets(text: string, from: number): number {
  let depth = 0
  BRACKET_OR_QUOTE.lastIndex = from
  for (let match; (match = BRACKET_OR_QUOTE.exec(text));) {
    const [token] = match
    const after = match.index + token.length
    if (token === '[' || token === '{') depth++
    else if (token !== ']' && token !== '}')
      BRACKET_OR_QUOTE.lastIndex = closingQuote(text, after, token) + token.length
    else if (--depth === 0) return after
  }
  return text.length
}

export function until(text: string, from: number, stop: RegExp): number {
  stop.lastIndex = from
  return stop.exec(text)?.index ?? text.length
}

/** What cannot be decoded stays as it is. */
export function percentDecoded(text: string): string {
  return text.replaceAll('+', ' ').replace(/(?:%[\da-f]{2})+/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes)
    } catch {
      return escapes
    }
  })
}
