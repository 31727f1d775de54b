import { withoutReactivity } from '../segment/host-values'

/** All within the limits of the capture, so that nothing copied here is cut later for another reason. */
const MAX_VALUES = 400
const MAX_DEPTH = 8

export const NOT_PLAIN = Symbol('not plain')

let valuesLeft = 0

/**
 * A copy of small, ordinary data: objects, arrays, dates and primitives. It is a fraction of the code that encodes
 * a value, and what counts in an app that is mostly idle is how much code must come back into the caches.
 */
export function plainCopy(value: unknown): unknown {
  // A getter may emit, and so come back here.
  const outer = valuesLeft
  valuesLeft = MAX_VALUES
  try {
    return copy(value, 0)
  } catch {
    return NOT_PLAIN
  } finally {
    valuesLeft = outer
  }
}

function copy(given: unknown, depth: number): unknown {
  if (typeof given !== 'object' || given === null) return given
  const value = withoutReactivity(given)
  if (typeof value !== 'object' || value === null) return value
  if (depth >= MAX_DEPTH) return NOT_PLAIN
  if (Array.isArray(value)) {
    if ((valuesLeft -= value.length) < 0) return NOT_PLAIN
    const items: unknown[] = []
    for (let index = 0; index < value.length; index++) {
      if ((items[index] = copy(value[index], depth + 1)) === NOT_PLAIN) return NOT_PLAIN
    }
    return items
  }
  if (Object.getPrototypeOf(value) !== Object.prototype) {
    return value instanceof Date ? new Date(value.getTime()) : NOT_PLAIN
  }
  if ((valuesLeft -= Object.keys(value).length) < 0) return NOT_PLAIN
  const fields: Record<string, unknown> = { ...value }
  for (const key in fields) {
    const field = fields[key]
    if (typeof field !== 'object' || field === null) continue
    if (!Object.hasOwn(fields, key) || (fields[key] = copy(field, depth + 1)) === NOT_PLAIN) return NOT_PLAIN
  }
  return fields
}
