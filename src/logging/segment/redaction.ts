export interface RedactionRules {
  /** Further names of keys, headers and query parameters. A string matches a whole name, in any case. */
  keys?: readonly (string | RegExp)[]
  /** Text to remove wherever it stands. */
  patterns?: readonly RegExp[]
}

export const REDACTED = '[redacted]'

const SECRET_NAME =
  /authorization|cookie|pass(?:word|wd|phrase|code)|(?:^|[^a-z])(?:pwd|pass|jwt)$|token(?!iz|s?[-_]?count)|secret(?!ar)|credential|(?:api|access|private)[-_ .]?key|x-amz-signature/i
const SECRET_HEADER = /^(?:(?:proxy-)?authorization|(?:set-)?cookie|x-[\w-]*(?:key|token))$/i

// Every quantifier that can be retried is bounded, so that the time is linear in the text.
const MAY_HOLD_SECRET = /[=@"]|%3D|bearer |(?:authorization|cookie):/i
const URL_CREDENTIALS = /(\/\/)[^\s/?#"]{1,512}@/g
const PARAMETER_NAME = /(?<=^|[?&#;\s"']|%3F|%26)([\w.%[\]-]{1,80}?)(?:=|%3D)/gi
const PARAMETER_VALUE = /[^\s&#"']*/y
const JSON_MEMBER = /"([\w. -]{1,80})"(\s{0,8}:\s{0,8})(?:"(?:[^"\\]|\\.){0,8192}"?|\d+)/g
const BEARER_TOKEN = /\b(bearer )(?=[a-z]{0,20}[\d._~+/=-]|[a-z]{16})[\w.~+/=-]{6,}/gi
const HEADER_LINE = /\b((?:authorization|cookie): ).+/gi

/** Knows which names and which parts of a text are secret. Redacting twice changes nothing more. */
export class Redactor {
  private readonly names: readonly (string | RegExp)[]
  private readonly patterns: readonly RegExp[]

  constructor({ keys = [], patterns = [] }: RedactionRules = {}) {
    this.names = keys.map((key) => (typeof key === 'string' ? key.toLowerCase() : key))
    this.patterns = patterns.map((pattern) => new RegExp(pattern, pattern.flags.replace(/[gy]/g, '') + 'g'))
  }

  isSecretName(name: string): boolean {
    return (
      SECRET_NAME.test(name) ||
      this.names.some((rule) =>
        typeof rule === 'string' ? rule === name.toLowerCase() : name.search(rule) >= 0,
      )
    )
  }

  /** Stricter than `isSecretName`, for `[name, value]` pairs, which look like any list of two strings. */
  isSecretHeader(name: string): boolean {
    return SECRET_HEADER.test(name)
  }

  text(text: string): string {
    for (const pattern of this.patterns) text = text.replace(pattern, REDACTED)
    if (!MAY_HOLD_SECRET.test(text)) return text
    return this.parameters(text)
      .replace(URL_CREDENTIALS, '$1redacted@')
      .replace(HEADER_LINE, `$1${REDACTED}`)
      .replace(BEARER_TOKEN, `$1${REDACTED}`)
      .replace(JSON_MEMBER, (member, name: string, colon: string) =>
        this.isSecretName(name) ? `"${name}"${colon}"${REDACTED}"` : member,
      )
  }

  /** Looks inside harmless values too: `?next=/login?token=…`. */
  private parameters(text: string): string {
    let result = ''
    let copied = 0
    for (const match of text.matchAll(PARAMETER_NAME)) {
      if (match.index < copied || !this.isSecretName(match[1])) continue
      const valueStart = match.index + match[0].length
      PARAMETER_VALUE.lastIndex = valueStart
      PARAMETER_VALUE.test(text)
      if (PARAMETER_VALUE.lastIndex === valueStart) continue
      // Without brackets, which a URL may not hold.
      result += `${text.slice(copied, valueStart)}redacted`
      copied = PARAMETER_VALUE.lastIndex
    }
    return result + text.slice(copied)
  }
}
