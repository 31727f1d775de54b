import type { Changes } from '../../model/events'
import { copyValue } from '../copy-value'
import type { ObservedInstruction } from './observed'

export type Sample = { value: unknown } | undefined

export function sample({ definition: { optimistic }, payload }: ObservedInstruction): Sample {
  if (!optimistic?.read) return undefined
  try {
    return { value: copyValue(optimistic.read(payload)) }
  } catch {
    // Recording must not change the app: the value is simply unknown.
    return undefined
  }
}

export function changesSince(before: Sample, instruction: ObservedInstruction): Changes | undefined {
  const after = before && sample(instruction)
  return before && after && { before: before.value, after: after.value }
}
