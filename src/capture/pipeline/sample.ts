import type { Changes } from '../../model/events'
import type { ObservedInstruction } from './observed'

/** Beyond this many values, a sample shares the app's objects. The sink cuts such values anyway. */
const MOST_COPIED = 2000

export type Sample = { value: unknown } | undefined

/** A copy of what the user sees now, if the definition can tell. */
export function sample({ definition: { optimistic }, payload }: ObservedInstruction): Sample {
  if (!optimistic?.read) return undefined
  try {
    return { value: copy(optimistic.read(payload), new Map(), { left: MOST_COPIED }) }
  } catch {
    // Recording must not change the app: the value is simply unknown.
    return undefined
  }
}

export function changesSince(before: Sample, instruction: ObservedInstruction): Changes | undefined {
  const after = before && sample(instruction)
  return before && after && { before: before.value, after: after.value }
}

// structuredClone would refuse the proxies of a reactive store.
function copy(value: unknown, copies: Map<object, unknown>, budget: { left: number }): unknown {
  if (budget.left-- <= 0 || typeof value !== 'object' || value === null) return value
  if (copies.has(value)) return copies.get(value)
  if (value instanceof Date) return new Date(value)
  const isCollection = value instanceof Map || value instanceof Set
  const size = isCollection ? value.size : Array.isArray(value) ? value.length : 0
  if (size > budget.left || value instanceof Error || ArrayBuffer.isView(value)) return value
  const child = (item: unknown): unknown => copy(item, copies, budget)
  if (isCollection) {
    copies.set(value, value)
    return value instanceof Map
      ? new Map(Array.from(value, ([key, item]) => [key, child(item)]))
      : new Set(Array.from(value, child))
  }
  const result = (Array.isArray(value) ? [...value] : { ...value }) as Record<string, unknown>
  copies.set(value, result)
  for (const key of Object.keys(result)) result[key] = child(result[key])
  return result
}
