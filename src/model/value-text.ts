const MAX_TEXT = 160

/** A value as short text. It is `null` where the field does not exist, and `undefined` where it is unknown. */
export type Cell = string | null | undefined

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !(value instanceof Date) && !(value instanceof Error)

export const isPlainObject = (value: unknown): value is Record<string, unknown> =>
  isRecord(value) && Object.getPrototypeOf(value) === Object.prototype

function describe(value: unknown, room: number): string {
  if (typeof value === 'string') return JSON.stringify(value.slice(0, room))
  if (typeof value === 'bigint') return `${value}n`
  if (value instanceof Date && !Number.isNaN(value.getTime())) return value.toISOString()
  if (!isRecord(value)) return String(value)
  const isList = Array.isArray(value) || value instanceof Set
  const entries: Iterable<[unknown, unknown]> =
    isList || value instanceof Map ? value.entries() : Object.entries(value)
  let text = ''
  for (const [key, item] of entries) {
    if (text.length >= room) break
    const label = isList ? '' : `${typeof key === 'string' ? key : describe(key, room - 2)}: `
    text += `${text && ', '}${label}${describe(item, room - text.length - 2)}`
  }
  return isList ? `[${text}]` : `{${text}}`
}

export function previewOf(value: unknown): string {
  const text = describe(value, MAX_TEXT)
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text
}
