// The one walker of an app's values. What it returns shares nothing with the app, and can be posted to a worker.
import { describeOpaque, fieldOf, GETTER, ownValue, textField, withoutReactivity } from './host-values'
import { setOwn } from '../model/collections'

export interface CopyLimits {
  values: number
  /** Shared among an outermost object's fields, so that a large one leaves room for those after it. */
  reserved: number
  items: number
  depth: number
  /** Characters copied of one string, and in all. */
  stringLength: number
  textLength: number
}

/** For a running app, whose payloads may be of any size. */
export const LIVE_LIMITS: CopyLimits = {
  values: 5_000,
  reserved: 2_000,
  items: 1_000,
  depth: 32,
  stringLength: 20_000,
  textLength: 200_000,
}

/** For each side of a write. Writes are many, and a list may be replaced whole by every one. */
export const WRITE_LIMITS: CopyLimits = {
  values: 300,
  reserved: 100,
  items: 100,
  depth: 12,
  stringLength: 2_000,
  textLength: 10_000,
}

/** For files, which are checked against the import limits and then kept whole. */
export const NO_LIMITS: CopyLimits = {
  values: Infinity,
  reserved: 0,
  items: Infinity,
  depth: 1_000,
  stringLength: Infinity,
  textLength: Infinity,
}

/** An Error is copied as an object with this one key, since posting it would lose its name and fields. */
export const ERROR_KEY = '\0error'
/** Strings of up to this length are always whole, so that ids and names after a large field stay usable. */
export const SHORT_STRING = 200

const CUT_KEY = '…'
const CUT_MARKER = /\[Cut: \d+ \w+ in all\]$/
const BYTES_PER_VALUE = 24

/** About how many bytes all copies so far have taken. */
export const copied = { bytes: 0 }

interface Walk {
  limits: CopyLimits
  valuesLeft: number
  textLeft: number
  ancestors: object[]
}

/** Copies any value in bounded time. What cannot be copied, or lies past a limit, becomes a text that says so. */
export function copyValue(value: unknown, limits = LIVE_LIMITS): unknown {
  return copy(value, { limits, valuesLeft: limits.values, textLeft: limits.textLength, ancestors: [] })
}

export function isSmall(value: unknown): boolean {
  return typeof value === 'string'
    ? value.length <= SHORT_STRING
    : value === undefined || value === null || typeof value === 'number' || typeof value === 'boolean'
}

function copy(value: unknown, walk: Walk): unknown {
  walk.valuesLeft--
  copied.bytes += BYTES_PER_VALUE
  if (typeof value === 'string') return copyText(value, walk)
  if (typeof value === 'function') return `[Function ${textField(value, 'name') || 'anonymous'}]`
  if (typeof value === 'symbol') return value === GETTER ? '[Getter]' : `[${String(value)}]`
  if (typeof value !== 'object' || value === null) return value
  const { ancestors } = walk
  const depth = ancestors.length
  try {
    const raw = withoutReactivity(value)
    if (typeof raw !== 'object' || raw === null) return copy(raw, walk)
    if (depth > 0 && ancestors.includes(raw)) return '[Circular]'
    if (depth >= walk.limits.depth) return `[Cut: deeper than ${depth} levels]`
    ancestors.push(raw)
    const result = Array.isArray(raw)
      ? copyItems(raw, raw.length, walk)
      : Object.getPrototypeOf(raw) === Object.prototype
        ? copyFields(raw, walk)
        : copyInstance(raw, walk)
    ancestors.pop()
    return result
  } catch {
    ancestors.length = depth
    return '[Unreadable]'
  }
}

/** A value that is copied again goes on saying how much there was at first. */
function cutMarker(total: number, unit: string, last?: unknown): string {
  return (
    (typeof last === 'string' && CUT_MARKER.exec(last.slice(-60))?.[0]) || `[Cut: ${total} ${unit} in all]`
  )
}

function copyText(text: string, walk: Walk): string {
  const room = Math.max(SHORT_STRING, Math.min(walk.limits.stringLength, walk.textLeft))
  const kept = Math.min(text.length, room)
  walk.textLeft -= kept
  copied.bytes += kept
  return text.length > room ? `${text.slice(0, room)} ${cutMarker(text.length, 'characters', text)}` : text
}

function copyItems(items: readonly unknown[], total: number, walk: Walk): unknown[] {
  const result: unknown[] = []
  const most = Math.min(items.length, walk.limits.items)
  while (result.length < most && walk.valuesLeft > 0) result.push(copy(ownValue(items, result.length), walk))
  if (result.length < total) result.push(cutMarker(total, 'items', ownValue(items, total - 1)))
  return result
}

function copyFields(fields: object, walk: Walk): Record<string, unknown> {
  const result: Record<string, unknown> = {}
  const keys = Object.keys(fields)
  const most = Math.min(keys.length, walk.limits.items)
  // The outermost fields are always kept: the figures are read from them.
  const reserve = walk.ancestors.length === 1 ? 1 + Math.floor(walk.limits.reserved / most) : 0
  let index = 0
  for (; index < most; index++) {
    if (walk.valuesLeft < reserve) walk.valuesLeft = reserve
    if (walk.valuesLeft <= 0) break
    setOwn(result, keys[index], copy(ownValue(fields, keys[index]), walk))
  }
  if (index < keys.length) {
    result[CUT_KEY] = cutMarker(keys.length, 'keys', ownValue(fields, CUT_KEY))
  }
  return result
}

/** A subclass may be reactive, as Svelte's `SvelteMap` is, so only the built-in class's own methods are called. */
function copyInstance(value: object, walk: Walk): unknown {
  if (value instanceof Date) return new Date(value)
  if (value instanceof Map) {
    const size = Reflect.get(Map.prototype, 'size', value)
    return copyEntries(Map.prototype.entries.call(value), size, walk, Map.prototype.get.call(value, CUT_KEY))
  }
  if (value instanceof Set)
    return new Set(copyItems(firstOf(value, walk), Reflect.get(Set.prototype, 'size', value), walk))
  if (value instanceof Error) {
    const keys = ['name', 'message', 'stack', ...('cause' in value ? ['cause'] : []), ...Object.keys(value)]
    return {
      [ERROR_KEY]: copyFields(Object.fromEntries(keys.map((key) => [key, fieldOf(value, key)])), walk),
    }
  }
  if (value instanceof Headers || value instanceof FormData) {
    const entries = [...(value as Iterable<[string, unknown]>)]
    return copyEntries(entries, entries.length, walk)
  }
  const description = describeOpaque(value)
  return description === undefined ? copyFields(value, walk) : copyText(description, walk)
}

function copyEntries(
  entries: Iterable<[unknown, unknown]>,
  total: number,
  walk: Walk,
  earlierCut?: unknown,
): Map<unknown, unknown> {
  const result = new Map<unknown, unknown>()
  let kept = 0
  for (const [key, value] of entries) {
    if (kept >= walk.limits.items || walk.valuesLeft <= 0) break
    result.set(copy(key, walk), copy(value, walk))
    kept++
  }
  if (kept === total) return result
  return result.set(CUT_KEY, cutMarker(total, 'entries', earlierCut))
}

function firstOf(items: Set<unknown>, { limits }: Walk): unknown[] {
  const taken: unknown[] = []
  for (const item of Set.prototype.values.call(items)) if (taken.push(item) >= limits.items) break
  return taken
}
