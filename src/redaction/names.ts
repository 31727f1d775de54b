// Which names are those of secrets. A name is judged by its words, however they are joined.

export const REDACTED = '[redacted]'
/** A shorter value would stand everywhere by chance, so it is never looked for elsewhere. */
export const MIN_SECRET = 3

/** `doubtful` names, such as `key` and `code`, are secret only with some values or in some places. */
export type Secrecy = 'secret' | 'doubtful' | 'harmless'

/** Every name that is not harmless has one of these. */
export const NAME_HINT =
  /pass|pw|psw|token|secret|cred|cookie|auth|jwt|otp|cv[vc]|[cx]srf|bearer|mnemonic|key|sess|sid|sig|code|pin|saml|assertion|card|verifier|hmac|phrase|ticket|access|refresh|^(?:number|pan|cc)|密|令/i

const SECRET =
  /pass(?:wor[dt]|wd|phrase|code)|\b(?:user|old|new|confirm|current|admin|db)(?:pass|pwd?)\b|token(?!i[sz])|secret(?!ar|io)|credential|cookies?(?: (?:header|value|jar|string))?$|authori[sz]ation|authentication|\b(?:pwd?|pword|psw|creds|jwt|t?otp|cv[vc]|[cx]srf|bearer|mnemonic|jsessionid|phpsessid)\b|\bpass(?: (?:confirm\w*|again|repeat|hash|new|old|value))?$|(?:api|access|private|priv|functions?|subscription|licen[cs]e|signing|encryption|master|app|client|auth|session|account|admin|service|shared|ssh|stream) ?keys?\b|^x (?:.*key|.*\bauth|session(?: id)?|.*signature)$|\bauth ?header$|code ?verifier|(?:seed|recovery) ?phrase|\b(?:auth|device|recovery|backup|verification|security|mfa|otp) ?codes?$|saml ?response|client assertion|(?:card|\bcc) ?num(?:ber)?\b|密[码碼钥]|口令|令牌/
/** Such a name says something about a secret, or uses a secret's word in another sense. */
const ABOUT_SECRET =
  / (?:counts?|length|size|type|kind|expires|expiry|expiration|at|in|ttl|ur[li]|endpoint|errors?|message|valid|visible|visibility|strength|score|policy|rules?|label|placeholder|status|required|enabled|usage|used|limit|name|mode|methods?|provider|consent|banner|symbol|date|time|age)$|tokens?count|(?:page|next|cursor|continuation|cancel|design) ?tokens?$|(?:boarding|render|season|day|bus|first|second) pass$|(?:idempotency|cache|request) key$/
const DOUBTFUL =
  /^(?:key|sid|code|ticket|access|refresh|number|pan|ccn?)$|\b(?:auth|pin|hmac|verifier|sig|signature|session(?: ?id)?|card(?: no)?)$/
export const SIGN_IN = /\b(?:log ?[io]n|sign ?(?:in|up)|authenticate|unlock|register)\b/
/**
 * Recordings of the first release have ids that can spell a short word, as `1l0p1jwt-7` does. They hardly ever
 * spell a long one, or are a word and a number, as an app's `s3secret-1` and `pass2024-1` are.
 */
const OLD_ID = /\b(?=[a-z]*\d+[a-z])(?![a-z\d]*(?:token|secret|passw|creds|cookie|bearer))[a-z\d]{8}-\d+\b/g

/** Lower case, with a space between words and no digits: `X-Auth2` gives `x auth`. */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])|([A-Z])([A-Z][a-z]{2})/g, '$1$3 $2$4')
    .toLowerCase()
    .replace(/[^\p{L}]+/gu, ' ')
    .trim()
}

export function secrecyOf(name: string): Secrecy {
  if (!NAME_HINT.test(name)) return 'harmless'
  const words = wordsOf(name.replace(OLD_ID, ''))
  if (SECRET.test(words) && !ABOUT_SECRET.test(words)) return 'secret'
  return DOUBTFUL.test(words) ? 'doubtful' : 'harmless'
}

/** Whether a value looks generated, and so would hardly stand anywhere else by chance. */
export function isGenerated(value: string): boolean {
  return value.length >= 8 && /\d/.test(value) && /[a-z]/i.test(value)
}

/** No harmless text would hold it by chance. */
export function isDistinctive(value: string): boolean {
  return value.length >= 12 || isGenerated(value)
}

/** Its digits, small letters and capitals take turns as they do in no name or slug. */
export function isRandom(value: string): boolean {
  if (value.length < 16 || !/^[\w.~+/=:|-]+$/.test(value)) return false
  const turns = value.match(/\d(?=[A-Za-z])|[A-Za-z](?=\d)|[a-z](?=[A-Z](?![a-z]{2}))/g) ?? []
  return turns.length >= value.length / 8
}

/** A card's number or a code without the spaces and hyphens that group its digits. Any other text as it is. */
export function withoutGaps(text: string): string {
  return /^\d[\d -]*$/.test(text) ? text.replace(/[ -]/g, '') : text
}

/** By the length and the first digit that issuers use, and the Luhn check. */
export function isCardNumber(text: string): boolean {
  const digits = withoutGaps(text)
  if (!/^[2-6]\d{13,15}$/.test(digits)) return false
  const weighed = [...digits].reverse().map((digit, index) => Number(digit) * (1 + (index % 2)))
  return weighed.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0) % 10 === 0
}

/** Long, and made by a machine: neither words nor a constant such as `ERR_BAD_REQUEST_400`. */
export function isOpaque(value: string): boolean {
  return (
    value.length >= 16 &&
    /\d/.test(value) &&
    /[a-z]/i.test(value) &&
    !/\s|^[A-Z\d]+(?:_[A-Z\d]+)+$/.test(value)
  )
}

export interface Surroundings {
  /** In a query, a form or headers, rather than in an object. */
  isParameter: boolean
  /** The names above and beside it, or the whole URL. */
  neighbours: string
}

const OAUTH = /grant_?type|code_?verifier|client_?(?:id|secret)|redirect_?uri|session_state|callback|oauth/i
const POSTAL_CODE = /^[A-Z\d][A-Z\d -]{1,9}$/

export function isSecretHere(
  name: string,
  value: unknown,
  { isParameter, neighbours }: Surroundings,
): boolean {
  if (typeof value !== 'string' && typeof value !== 'number') return false
  const text = String(value)
  const word = wordsOf(name).split(' ').at(-1) ?? ''
  if (word === 'access' || word === 'refresh') return isRandom(text)
  if (/^(?:number|no|pan|ccn?|card)$/.test(word))
    return (
      isCardNumber(text) || (/^\d{15,19}$/.test(withoutGaps(text)) && /\bcv[vc]|^\w*card /i.test(neighbours))
    )
  if (word === 'pin') return /^\d{4,8}$/.test(text)
  if (word === 'auth') return typeof value === 'string'
  if (word === 'key' || word === 'sid') return isParameter
  if (word === 'ticket') return isParameter && isOpaque(text)
  if (word !== 'code') return isParameter || isGenerated(text)
  if (typeof value === 'number') return false
  if (/^\d{4,6}(?:-\d{3,4})?$/.test(text)) return /grant_?type|callback/i.test(neighbours)
  if (OAUTH.test(neighbours) || isOpaque(text)) return true
  if (POSTAL_CODE.test(text)) return /\bstate=[^&\s]{3}/.test(neighbours)
  return isParameter
    ? /\bstate\b/.test(neighbours) || (text.length > 10 && !/^[a-z]+(?:[_-][a-z]+)+$/i.test(text))
    : false
}

/** In a name and value pair such as `{ name: 'password', value: … }`: the keys of the one and of the other. */
export const PAIR_NAME = /^(?:name|key|field|path|type|id|header|property)$/i
export const PAIR_VALUE =
  /^(?:values?|val|(?:old|new|default)_?value|before|after|content|text|data|payload)$/i

/** Under these, a secret's name holds a text about the secret. It is hidden there, but not hunted elsewhere. */
export const ABOUT_FIELDS = /(?:error|message|label|rule|placeholder|translation)s?\b/i

/** The steps of `form.password`, `/user/token` or `users[id=3].pin`. */
export function stepsOf(path: string): string[] {
  return path.split(/[./[\]'",]+/).filter(Boolean)
}

/** It tells nothing, or has been removed already. */
export function revealsNothing(value: unknown): boolean {
  if (typeof value === 'string')
    return /^(?:|true|false|null|undefined|include|omit|same-origin|\[?redacted\]?)$/.test(value)
  return value === undefined || value === null || typeof value === 'boolean'
}
