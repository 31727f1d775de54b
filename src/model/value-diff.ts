const MAX_TEXT = 160
const MAX_DEPTH = 12

/** Stands for a side that was not recorded at all. */
export const UNKNOWN = Symbol('unknown')
const ABSENT = Symbol('absent')

/** A value as short text; `null` where the field does not exist, `undefined` where the side is unknown. */
export type Cell = string | null | undefined

export interface FieldDiff {
  /** `title`, `tasks[id=4].done`; empty for the value as a whole. */
  path: string
  cells: Cell[]
}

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

function cellOf(value: unknown): Cell {
  if (value === UNKNOWN) return undefined
  return value === ABSENT ? null : previewOf(value)
}

export function previewOf(value: unknown): string {
  const text = describe(value, MAX_TEXT)
  return text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text
}

/** A container's parts by the step of their path. Records with ids go by id, so that one insert is one change. */
function partsOf(value: unknown): Map<string, unknown> | undefined {
  if (!isRecord(value)) return undefined
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [`[${cellOf(key)}]`, item]))
  if (!Array.isArray(value) && !(value instanceof Set))
    return new Map(Object.entries(value).map(([key, item]) => [`.${key}`, item]))
  const items: unknown[] = [...value]
  const byId = new Map(
    items.map((item) => [isRecord(item) && 'id' in item && `[id=${cellOf(item.id)}]`, item]),
  )
  if (byId.size === items.length && !byId.has(false)) return byId as Map<string, unknown>
  return new Map(items.map((item, index) => [`[${index}]`, item]))
}

function isSame(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return Object.is(a, b)
  return cellOf(a) === cellOf(b)
}

/** The fields in which the known sides differ. With only one side known, all of its fields. */
export function diffSides(sides: readonly unknown[], limit: number): { fields: FieldDiff[]; total: number } {
  const fields: FieldDiff[] = []
  let total = 0
  function visit(values: readonly unknown[], path: string, depth: number): void {
    const known = values.filter((value) => value !== UNKNOWN)
    const parts = values.map(partsOf)
    const keys = new Set(parts.flatMap((part) => [...(part?.keys() ?? [])]))
    const before = total
    if (depth < MAX_DEPTH && keys.size > 0 && known.every(isRecord)) {
      for (const key of keys) {
        const inner = parts.map((part) => (!part ? UNKNOWN : part.has(key) ? part.get(key) : ABSENT))
        visit(inner, path + key, depth + 1)
      }
      const orders = new Set(parts.flatMap((part) => (part ? [[...part.keys()].join()] : [])))
      const isReordered = total === before && known.every(Array.isArray) && orders.size > 1
      if (!isReordered) return
    } else if (known.length !== 1 && known.every((value) => isSame(value, known[0]))) return
    if (total++ < limit) fields.push({ path: path.replace(/^\./, ''), cells: values.map(cellOf) })
  }
  visit(sides, '', 0)
  return { fields, total }
}
