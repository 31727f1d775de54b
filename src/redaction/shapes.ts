// Secrets that are known by their looks. Each pattern starts only at a word's start, so the time stays linear.
import { isGenerated, isOpaque, REDACTED, secrecyOf } from './names'

const SHAPE_HINT =
  /eyJ|(?:bearer|token|password|secret|key)\s|basic |-----BEGIN|[_-][\w-]{16}|AKIA|ASIA|AIza|\/\/|\/[\w.~-]{16}/i

const JWT = /(?<![A-Za-z\d])eyJ[\w-]{5,4096}(?:\.[\w-]*){2,4}/g
const VENDOR_KEY =
  /(?<![\w-])(?:[sr]k_(?:live|test)_\w{10,}|whsec_\w{16,}|sk-(?=[\w-]{0,40}\d)[\w-]{24,}|gh[pousr]_\w{30,}|github_pat_\w{30,}|glpat-[\w-]{20,}|npm_\w{36}|xox[abeprs]-[\w-]{16,}|A[KS]IA[A-Z\d]{16}|AIza[\w-]{35})/g
const PRIVATE_KEY = /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^]*?(?:-----END [A-Z ]{0,40}-----|$)/g
const BEARER_TOKEN =
  /\b(bearer )(?=[a-z]{0,20}[\d_~+/=-]|[a-z]{1,20}\.\w|[a-z]{16}|(?<=^bearer )[a-z]+$)([\w.~+/=-]{6,})/gi
const BASIC_TOKEN = /\b(Basic )([A-Za-z\d+/]{8,}=*)/g
/** As in an error's text: `Invalid token a1b2c3d4`. */
const IN_SENTENCE = /\b((?:token|password|secret|api key)\s['"]?)([\w.~+/!@#$%^&*-]{8,})/gi
const URL_CREDENTIALS = /(\/\/)[^\s/?#"]{1,512}@/g
const PATH_STEP = /(?<=\/([\w-]{3,40})\/)[\w.~-]{16,}/g

/** `found` is told of those that may also stand elsewhere without their mark. */
export function withoutSecretShapes(text: string, found: (secret: string) => void): string {
  if (!SHAPE_HINT.test(text)) return text
  return text
    .replace(PRIVATE_KEY, REDACTED)
    .replace(BEARER_TOKEN, (_, scheme: string, token: string) => (found(token), scheme + REDACTED))
    .replace(BASIC_TOKEN, (whole, scheme: string, token: string) =>
      /^[ -~]+:[ -~]*$/.test(fromBase64(token)) ? (found(token), scheme + REDACTED) : whole,
    )
    .replace(JWT, 'redacted')
    .replace(VENDOR_KEY, 'redacted')
    .replace(IN_SENTENCE, (whole, words: string, word: string) =>
      isGenerated(word) ? words + REDACTED : whole,
    )
    .replace(URL_CREDENTIALS, '$1redacted@')
    .replace(PATH_STEP, (step, before: string) =>
      isOpaque(step) && !/\.[a-z]{2,4}$/.test(step) && secrecyOf(before) === 'secret'
        ? (found(step), 'redacted')
        : step,
    )
}

export function fromBase64(text: string): string {
  try {
    return atob(text.replaceAll('-', '+').replaceAll('_', '/'))
  } catch {
    return ''
  }
}
