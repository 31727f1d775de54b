import type { OptimisticConfig, QueuedInstruction } from './definition'
import { guarded } from '../model/errors'
import type { Update } from './reorder-buffer'

export class OptimisticUpdate implements Update {
  readonly owner: string
  readonly resources: readonly string[]
  /** False while it is unwound, and for good if `apply` throws when repeated. */
  onScreen = false

  constructor(
    private readonly instruction: QueuedInstruction & { readonly resources: string[] },
    private readonly config: OptimisticConfig,
  ) {
    this.owner = instruction.id
    const { resources } = instruction
    this.resources = resources.length > 0 ? resources : [instruction.id]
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
    guarded(`The rollback of "${type}"`, () => this.config.rollback(optimisticSnapshot))
  }
}
