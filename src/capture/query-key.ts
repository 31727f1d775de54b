import { textField, withoutGetters } from './host-values'
import { isObject, memberOf, rawOf } from './writes/differences'

const LONGEST = 120
const ID = /^\d+$|^(?=.*\d)[\w-]{8,}$/

/** A query's key as its author writes it: `['todos', 3]`. */
export function keyName(key: readonly unknown[]): string {
  const text = `[${key.map((part) => partText(part, 0)).join(', ')}]`
  return text.length > LONGEST ? `${text.slice(0, LONGEST - 2)}…]` : text
}

/** The same for all keys of one query: `['todos', :id]`, `['search', { q }]`. */
export function keyType(key: readonly unknown[]): string {
  const parts = key.map(rawOf).map((part, index) => {
    if (typeof part === 'number' || (typeof part === 'string' && index > 0 && ID.test(part))) return ':id'
    return isObject(part) && !Array.isArray(part) ? `{ ${Object.keys(part).join(', ')} }` : partText(part, 0)
  })
  return `[${parts.join(', ')}]`.slice(0, LONGEST)
}

function partText(value: unknown, depth: number): string {
  const part = rawOf(value)
  if (typeof part === 'string') return `'${part}'`
  if (typeof part === 'symbol' || typeof part === 'function') return '…'
  if (!isObject(part)) return String(part)
  if (depth > 1) return '…'
  if (Array.isArray(part))
    return `[${withoutGetters(part)
      .slice(0, 8)
      .map((item) => partText(item, depth + 1))
      .join(', ')}]`
  const names = Object.keys(part).slice(0, 8)
  return `{ ${names.map((name) => `${name}: ${partText(memberOf(part, name), depth + 1)}`).join(', ')} }`
}

/** For a mutation with no key: its function's name, or the variable whose `mutate` was called. */
export function mutationType(
  key: readonly unknown[] | undefined,
  mutate: unknown,
  called: string | undefined,
): string {
  if (key) return keyType(key)
  const own =
    typeof mutate === 'function' ? textField(mutate, 'name').replace(/^bound |^mutation(?:Fn)?$/, '') : ''
  return own || called?.replace(/\.?mutate(?:Async)?$/, '') || 'mutation'
}
