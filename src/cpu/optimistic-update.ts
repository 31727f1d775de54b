import type { OptimisticConfig } from './definition'
import { guarded } from './errors'
import type { Instruction } from './instruction'
import type { Update } from './reorder-buffer'

/** Beyond this many values, a sample shares the app's objects. The sink cuts such values anyway. */
const MOST_COPIED = 2000

export class OptimisticUpdate implements Update {
  readonly owner: string
  readonly resources: readonly string[]
  /** False while it is unwound, and for good if `apply` throws when repeated. */
  onScreen = false
  rollbackError: Error | undefined

  constructor(
    private readonly instruction: Instruction,
    private readonly config: OptimisticConfig,
  ) {
    this.owner = instruction.id
    this.resources = instruction.locks.length > 0 ? instruction.resources : [instruction.id]
  }

  apply(): void {
    const { instruction } = this
    instruction.optimisticSnapshot = this.config.apply(instruction.payload, instruction.context)
    this.onScreen = true
  }

  redo(): void {
    guarded(`The repeated apply of "${this.instruction.type}"`, () => this.apply())
  }

  undo(): void {
    if (!this.onScreen) return
    this.onScreen = false
    const { type, optimisticSnapshot } = this.instruction
    this.rollbackError = guarded(`The rollback of "${type}"`, () => this.config.rollback(optimisticSnapshot))
  }
}

/** A copy of what the user sees now, if the definition can tell and somebody is recording. */
export function sample({ core, definition, payload }: Instruction): { value: unknown } | undefined {
  const { optimistic } = definition
  if (!optimistic?.read || !core.log()) return undefined
  try {
    return { value: copy(optimistic.read(payload), new Map(), { left: MOST_COPIED }) }
  } catch {
    // Recording must not change the app: the value is simply unknown.
    return undefined
  }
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
