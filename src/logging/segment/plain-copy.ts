import { withoutReactivity } from '../../capture/host-values'

/** Within the capture's limits, and small enough that a batch of them is quick to encode. 32 characters count as one. */
const MAX_VALUES = 400
const MAX_DEPTH = 8

export const NOT_PLAIN = Symbol('not plain')

/** Only the capture can read this. It is what the capture would make of the object, and cheaper than a clone. */
export class CopiedObject {
  constructor(
    readonly keys: string[],
    readonly values: unknown[],
  ) {}
}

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
  if (typeof given === 'string') return (valuesLeft -= given.length >> 5) < 0 ? NOT_PLAIN : given
  if (typeof given !== 'object' || given === null) return given
  const value = withoutReactivity(given)
  if (typeof value !== 'object' || value === null) return copy(value, depth)
  if (depth >= MAX_DEPTH) return NOT_PLAIN
  if (Array.isArray(value)) return (valuesLeft -= value.length) < 0 ? NOT_PLAIN : copyEach(value, [], depth)
  if (Object.getPrototypeOf(value) !== Object.prototype) {
    return value instanceof Date ? new Date(value.getTime()) : NOT_PLAIN
  }
  const keys = Object.keys(value)
  if ((valuesLeft -= keys.length) < 0) return NOT_PLAIN
  const values = Object.values(value)
  return copyEach(values, values, depth) === NOT_PLAIN ? NOT_PLAIN : new CopiedObject(keys, values)
}

function copyEach(items: readonly unknown[], copies: unknown[], depth: number): unknown {
  for (let index = 0, { length } = items; index < length; index++) {
    if ((copies[index] = copy(items[index], depth + 1)) === NOT_PLAIN) return NOT_PLAIN
  }
  return copies
}
