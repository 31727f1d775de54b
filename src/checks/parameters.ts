// What tells one request from another of its kind.
import { pathOf } from '../model/request-type'
import type { SentRequest } from '../recording/app-rows'
import type { RecordingData } from '../recording/recording-data'
import { isPlainObject } from '../model/value-diff'
import { bodyOf, withoutCacheBuster } from './traffic'

const PAGING_NAME =
  /page|offset|cursor|skip|token|marker|^_?(?:p|start|from|after|before|since|next|(?:max|min|last)_?id)$/i
const ID_NAME = /(?:^|[_\-[])(?:id|uuid|slug|sku)\]?$|[a-z](?:Id|ID)$/
const EVERYTHING = /^(?:all|any|\*|)$/i
const DEEPEST_FIELD = 2

export const isPagingName = (name: string): boolean => PAGING_NAME.test(name)
export const isIdName = (name: string): boolean => ID_NAME.test(name)
const isNumeric = (text: string): boolean => /^[\d.-]+$/.test(text)

export const queryOf = (url: string | null): [name: string, value: string][] => [
  ...new URLSearchParams(withoutCacheBuster(url).split('?')[1]),
]

/** A segment of the path, a parameter of the query or a field of the body. A side that lacks it has ''. */
export interface Contrast {
  /** A segment's is a slash and its number. */
  name: string
  older: string
  newer: string
}

export function fieldsOf(body: unknown, depth = 0): [string, string][] {
  if (!isPlainObject(body) || depth > DEEPEST_FIELD) return []
  return Object.entries(body).flatMap(([name, value]): [string, string][] =>
    typeof value === 'object' ? fieldsOf(value, depth + 1) : [[name, String(value)]],
  )
}

export function contrastsOf(
  data: RecordingData,
  ...both: [older: SentRequest, newer: SentRequest]
): Contrast[] {
  const [older, newer] = both.map((sent) => {
    const { url } = sent.request
    const segments = pathOf(url ?? '')
      .split('/')
      .map((segment, index): [string, string] => [`/${index}`, segment])
    return new Map([...segments, ...fieldsOf(bodyOf(data, sent)), ...queryOf(url)])
  })
  return [...new Set([...older.keys(), ...newer.keys()])]
    .map((name) => ({ name, older: older.get(name) ?? '', newer: newer.get(name) ?? '' }))
    .filter((contrast) => contrast.older !== contrast.newer)
}

/** They carry one text as it was at two keystrokes. */
export function isTyping(contrasts: Contrast[]): boolean {
  const continues = (a: string, b: string): boolean => a !== '' && b.startsWith(a) && !isNumeric(b)
  return (
    contrasts.length === 1 &&
    contrasts.some(({ older, newer }) => continues(older, newer) || continues(newer, older))
  )
}

export const isPaging = (contrasts: Contrast[]): boolean =>
  contrasts.length > 0 && contrasts.every(({ name }) => isPagingName(name))

/** The older one's reply may hold all of the newer one's, as with a shorter text, no filter or a higher limit. */
export function mayBeWider(contrasts: Contrast[]): boolean {
  const isBound = (name: string): boolean => !name.startsWith('/') && !isIdName(name)
  return (
    isTyping(contrasts) ||
    contrasts.some(
      ({ name, older }) =>
        !isPagingName(name) && (EVERYTHING.test(older) || (isNumeric(older) && isBound(name))),
    )
  )
}
