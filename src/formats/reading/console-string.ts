const OPENING = /^\s*(["'`])(?:\s|\\[nrt])*[[{]/
/** Safari's console adds ` = $1`. */
const CLOSING = /["'`](?: = \$\d+)?[;\s]*$/
const ESCAPE = /\\(?:u([\da-f]{4})|x([\da-f]{2})|([^]))/gi
const LETTERS: Record<string, string | undefined> = { n: '\n', r: '\r', t: '\t', b: '\b', f: '\f', v: '\v' }
/** An escape of JSON that a console would have doubled, or a pair that unescaping would leave invalid. */
const ONLY_AS_JSON = /^\\(?:["/bfnrt]|\\[^"\\/bfnrtu])/
/** This is longer than any opening or closing that a console adds. */
const EDGE = 256

/** Passes text through, unless it is the string literal that a console shows for `JSON.stringify(…)`. */
export async function* withoutQuotes(pieces: AsyncGenerator<string>): AsyncGenerator<string> {
  let held = ''
  let literal: Literal | null | undefined
  const begin = (): Literal | null => {
    const opening = OPENING.exec(held)
    if (opening) held = held.slice(held.indexOf(opening[1]) + 1)
    return opening && new Literal()
  }
  for await (const piece of pieces) {
    held += piece
    if (held.length < 2 * EDGE && literal !== null) continue
    if (literal === undefined) literal = begin()
    const cut = literal ? beforeAnyEscape(held, held.length - EDGE) : held.length
    const text = held.slice(0, cut)
    held = held.slice(cut)
    yield literal ? literal.read(text) : text
  }
  if (literal === undefined) literal = begin()
  yield literal ? literal.read(held.replace(CLOSING, '')) : held
}

/** The nearest place up to `limit` that is not inside an escape. */
export function beforeAnyEscape(text: string, limit: number): number {
  const last = text.lastIndexOf('\\', limit - 1)
  if (limit <= 0 || last < 0 || last < limit - 6) return Math.max(0, limit)
  let first = last
  while (text[first - 1] === '\\') first--
  return last - ((last - first) % 2)
}

/** Some consoles escape what they quote, and some only put quotes around it. The first backslash tells. */
class Literal {
  private isEscaped: boolean | undefined
  private isInString = false

  read(text: string): string {
    for (let at = 0; this.isEscaped === undefined && at < text.length; at++) {
      if (text[at] === '"') this.isInString = !this.isInString
      else if (text[at] === '\\' && !(this.isInString && text[at + 1] === 'u')) {
        this.isEscaped = !this.isInString || !ONLY_AS_JSON.test(text.slice(at, at + 3))
      }
    }
    if (!this.isEscaped) return text
    return text.replace(ESCAPE, (_, unicode?: string, hex?: string, letter: string = '') =>
      letter ? (LETTERS[letter] ?? letter) : String.fromCharCode(parseInt(unicode ?? hex ?? '', 16)),
    )
  }
}
