import { isPlainObject } from '../../../model/value-text'

export interface Shape {
  keys: ReadonlySet<string>
  ids: [key: string, value: unknown][]
  /** The field that it names, as in `{field: 'title', was: …}`. */
  named: string | undefined
  /** Its keys but for the ids; none if it nests, since a key may then stand for a whole record. */
  fields: string[]
}

const isIdKey = (key: string): boolean => /^id$|Id$|_id$/.test(key)

export function shapeOf(snapshot: unknown): Shape {
  const record = isPlainObject(snapshot) ? snapshot : {}
  const keys = Object.keys(record)
  return {
    keys: new Set(keys),
    ids: keys.filter(isIdKey).map((key) => [key, record[key]]),
    named: typeof record.field === 'string' ? record.field : undefined,
    fields: Object.values(record).some(isPlainObject) ? [] : keys.filter((key) => !isIdKey(key)),
  }
}

/** Each snapshot holds single fields, and no field is in both: restoring one leaves the other alone. */
export function separateFields(a: Shape, b: Shape): boolean {
  if (a.named !== undefined && b.named !== undefined) return a.named !== b.named
  return a.fields.length > 0 && b.fields.length > 0 && !a.fields.some((key) => b.keys.has(key))
}

/** Snapshots of one shape with the same ids are taken to be of one record. */
export function sameRecord(a: Shape, b: Shape): boolean {
  const isShared = ([key, value]: Shape['ids'][number]): boolean =>
    b.ids.some((id) => id[0] === key && id[1] === value)
  if (a.ids.length === 0 || !a.ids.every(isShared)) return false
  return a.keys.size === b.keys.size && [...a.keys].every((key) => b.keys.has(key))
}
