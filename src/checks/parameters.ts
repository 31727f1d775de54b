import { isPlainObject } from '../model/value-text'
import { withoutCacheBuster } from './traffic'

const PAGING_NAME =
  /page|offset|cursor|skip|token|marker|^_?(?:p|start|from|after|before|since|next|(?:max|min|last)_?id)$/i
const ID_NAME = /(?:^|[_\-[])(?:id|uuid|slug|sku)\]?$|[a-z](?:Id|ID)$/
const DEEPEST_FIELD = 2

export const isPagingName = (name: string): boolean => PAGING_NAME.test(name)
export const isIdName = (name: string): boolean => ID_NAME.test(name)

export const queryOf = (url: string | null): [name: string, value: string][] => [
  ...new URLSearchParams(withoutCacheBuster(url).split('?')[1]),
]

export function fieldsOf(body: unknown, depth = 0): [string, string][] {
  if (!isPlainObject(body) || depth > DEEPEST_FIELD) return []
  return Object.entries(body).flatMap(([name, value]): [string, string][] =>
    typeof value === 'object' ? fieldsOf(value, depth + 1) : [[name, String(value)]],
  )
}
