import { compare, stepText, WHOLE } from '../capture/writes/differences'
import type { LeafChange } from '../model/app-events'
import { Field } from './segment/format'
import { Picker } from './segment/picker'
import type { WriteRow } from './app-rows'
import type { EventTable } from './event-table'

export interface WrittenValues {
  before: unknown
  after: unknown
  changes: LeafChange[] | null
}

/** A longer list may have been cut. */
const LONGEST_COMPARED = 50
const VALUES = new Picker(['before', 'after', 'changes'])

/** With the differences as the page found them. */
export function recordedValues(table: EventTable, { position }: WriteRow): WrittenValues {
  const [before, after, changes] = table.locate(position).pick(table.index, Field.Payload, VALUES)
  const isChange = (change: unknown): change is LeafChange => typeof Object(change).path === 'string'
  return { before, after, changes: Array.isArray(changes) ? changes.filter(isChange) : null }
}

export function writtenValues(table: EventTable, write: WriteRow): WrittenValues {
  const { before, after, changes: recorded } = recordedValues(table, write)
  const isByEntity = recorded?.every(({ path }) => /^\[\w+=/.test(path))
  return { before, after, changes: (isByEntity ? null : membersChanged(before, after)) ?? recorded }
}

/** The page compares items with no id by their index, which shifts when a list or a set gains or loses one. */
function membersChanged(before: unknown, after: unknown): LeafChange[] | null {
  const [old, fresh] = [before, after].map((value) =>
    value instanceof Set ? value.size : Array.isArray(value) ? value.length : NaN,
  )
  if (old === fresh || !(Math.max(old, fresh) <= LONGEST_COMPARED)) return null
  return compare(before, after, 'content', WHOLE).found.map(({ steps, before, after }) => ({
    path: steps.map(stepText).join(''),
    ...(before !== undefined && { before }),
    ...(after !== undefined && { after }),
  }))
}

/** Deeply equal as recorded. Values that were cut or redacted can be equal here and not on the page. */
export function isSameValue(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return Object.is(a, b)
  if (a.constructor !== b.constructor && !Object.hasOwn(a, 'constructor')) return false
  if (a instanceof Date) return Object.is(Number(a), Number(b))
  if (a instanceof Map || a instanceof Set) return isSameValue([...a], [...(b as Set<unknown>)])
  const keys = Object.keys(a)
  return (
    keys.length === Object.keys(b).length &&
    keys.every((key) => isSameValue(Reflect.get(a, key), Reflect.get(b, key)))
  )
}

/** `later` puts back what `earlier` changed. */
export function reverses(earlier: WrittenValues, later: WrittenValues): boolean {
  const { changes } = later
  if (isSameValue(earlier.before, later.after)) return true
  if (!earlier.changes || !changes) return false
  return earlier.changes.some((one) =>
    changes.some((other) => other.path === one.path && isSameValue(other.after, one.before)),
  )
}
