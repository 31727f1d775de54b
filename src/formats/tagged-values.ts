import { errorFrom } from '../recording/segment/value-reader'
import { isRecord } from './reading/spellings'
import type { RecordingFile, TaggedValue } from './recording-file'

export const FORMAT: RecordingFile['format'] = 'frontcpu-recording'
export const VERSION: RecordingFile['version'] = 1
export const TAG = '$frontcpu'

const TAG_OR_ESCAPED = /^\$+frontcpu$/
/** Parsing digits takes more than linear time. */
export const MAX_BIGINT_DIGITS = 100_000

/** JSON text that `untag` turns back into the same value. */
export function losslessJson(value: unknown): string {
  return JSON.stringify(tag(value))
}

/** Most events hold nothing to tag, and are returned as they are. */
function tag(value: unknown): unknown {
  if (isPlainJson(value)) return value
  if (Array.isArray(value)) return value.map(tag)
  return tagOf(value) ?? tagMembers(value as object)
}

function isPlainJson(value: unknown): boolean {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return true
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0)
  if (Array.isArray(value)) return value.every(isPlainJson)
  if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype) return false
  for (const key in value) {
    if ((key[0] === '$' && TAG_OR_ESCAPED.test(key)) || !isPlainJson(value[key])) return false
  }
  return true
}

function tagOf(value: unknown): TaggedValue | undefined {
  if (value === undefined) return { $frontcpu: 'undefined' }
  if (typeof value === 'bigint') return { $frontcpu: 'bigint', value: String(value) }
  if (typeof value === 'number') {
    return { $frontcpu: 'number', value: value === 0 ? '-0' : (String(value) as 'NaN') }
  }
  if (value instanceof Date) return { $frontcpu: 'date', value: value.toJSON() }
  if (value instanceof Set) return { $frontcpu: 'set', value: [...value].map(tag) }
  if (value instanceof Map) {
    return { $frontcpu: 'map', value: [...value].map(([key, item]) => [tag(key), tag(item)]) }
  }
  if (!(value instanceof Error)) return undefined
  const { name, message, stack, cause } = value
  const fields = { name, message, stack, ...(cause !== undefined && { cause }), ...(value as object) }
  return { $frontcpu: 'error', value: tagMembers(fields) }
}

function tagMembers(object: object): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [TAG_OR_ESCAPED.test(key) ? `$${key}` : key, tag(value)]),
  )
}

/** A tag that is unknown or malformed stays the object that it is. */
export function untag(json: unknown): unknown {
  if (Array.isArray(json)) return json.map(untag)
  if (!isRecord(json)) return json
  const { [TAG]: kind, value } = json
  if (kind === 'undefined') return undefined
  if (kind === 'date' && value === null) return new Date(NaN)
  if (typeof value === 'string') {
    if (kind === 'number') return Number(value)
    if (kind === 'date') return new Date(value)
    if (kind === 'bigint' && value.length <= MAX_BIGINT_DIGITS && /^-?\d+$/.test(value)) return BigInt(value)
  } else if (Array.isArray(value)) {
    if (kind === 'set') return new Set(value.map(untag))
    if (kind === 'map' && value.every(Array.isArray)) {
      return new Map(value.map(([key, item]) => [untag(key), untag(item)]))
    }
  } else if (kind === 'error' && isRecord(value)) return errorFrom(untagMembers(value))
  return untagMembers(json)
}

function untagMembers(json: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(json).map(([key, value]) => [
      key !== TAG && TAG_OR_ESCAPED.test(key) ? key.slice(1) : key,
      untag(value),
    ]),
  )
}
