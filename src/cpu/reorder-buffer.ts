/** An optimistic update that is on screen. Neither method throws. */
export interface Update {
  readonly owner: string
  readonly resources: readonly string[]
  undo(): void
  redo(): void
}

/** A turn gives sole use of some resources' state, until `close`. */
export interface Turn {
  /** The pending updates that lie on top of the change to be made, oldest first. */
  readonly later: readonly Update[]
  close(): void
}

interface TurnRequest {
  /** The updates on top, or nothing if the turn has not come. */
  findLater(): Update[] | undefined
  resources: readonly string[]
  begin(turn: Turn): void
}

/**
 * Keeps what the user sees equal to the confirmed state with the pending updates applied in order.
 * Every change of that state takes a turn, which lasts as long as an asynchronous commit does.
 * An owner waits for one turn at most: a further request replaces the earlier one.
 */
export class ReorderBuffer {
  private readonly pending = new Map<string, Update[]>()
  private readonly order = new Map<Update, number>()
  private readonly openTurns = new Map<string, number>()
  private readonly waiting = new Map<string, TurnRequest>()
  private applied = 0
  private waking = false
  private wakeAgain = false

  /** Asks for a turn to put a new update on top. */
  onTop(owner: string, resources: readonly string[], begin: TurnRequest['begin']): void {
    this.request(owner, { resources, begin, findLater: () => (this.inUse(resources) ? undefined : []) })
  }

  /** Asks for a turn to end an update. With `inOrder`, it comes only after all earlier updates have ended. */
  at(update: Update, inOrder: boolean, begin: TurnRequest['begin']): void {
    const { owner, resources } = update
    const findLater = (): Update[] | undefined =>
      this.inUse(resources) || (inOrder && resources.some((id) => this.pending.get(id)?.[0] !== update))
        ? undefined
        : this.findAbove(resources, this.order.get(update) ?? Infinity)
    this.request(owner, { resources, begin, findLater })
  }

  /** Asks for a turn to change the confirmed state, beneath every pending update. */
  beneath(owner: string, resources: readonly string[], begin: TurnRequest['begin']): void {
    this.request(owner, { resources, begin, findLater: () => this.findAbove(resources, -1) })
  }

  withdraw(owner: string): void {
    this.waiting.delete(owner)
  }

  add(update: Update): void {
    this.order.set(update, this.applied++)
    for (const id of update.resources) this.pending.set(id, [...(this.pending.get(id) ?? []), update])
  }

  remove(update: Update): void {
    this.order.delete(update)
    for (const id of update.resources) {
      const rest = this.pending.get(id)?.filter((other) => other !== update)
      if (rest?.length) this.pending.set(id, rest)
      else this.pending.delete(id)
    }
  }

  private inUse(resources: readonly string[]): boolean {
    return resources.some((id) => this.openTurns.has(id))
  }

  /** Unwinding an update disturbs its other resources too, so the search spreads through them. */
  private findAbove(resources: readonly string[], floor: number): Update[] | undefined {
    if (this.order.size === 0) return []
    const found = new Map<Update, number>()
    const searchedAbove = new Map<string, number>()
    const search = (ids: readonly string[], above: number): void => {
      for (const id of ids) {
        if ((searchedAbove.get(id) ?? Infinity) <= above) continue
        searchedAbove.set(id, above)
        for (const update of this.pending.get(id) ?? []) {
          const order = this.order.get(update) ?? -1
          if (order > above) found.set(update, order)
        }
      }
    }
    search(resources, floor)
    for (const [update, order] of found) search(update.resources, order)
    if (found.size > 0 && this.inUse([...searchedAbove.keys()])) return undefined
    return [...found].sort((a, b) => a[1] - b[1]).map(([update]) => update)
  }

  private request(owner: string, request: TurnRequest): void {
    const later = request.findLater()
    if (!later) {
      this.waiting.set(owner, request)
      return
    }
    this.waiting.delete(owner)
    const used = request.resources.concat(...later.map((update) => update.resources))
    this.count(used, 1)
    request.begin({
      later,
      close: () => {
        this.count(used, -1)
        this.wake()
      },
    })
  }

  private count(resources: readonly string[], change: number): void {
    for (const id of resources) {
      const turns = (this.openTurns.get(id) ?? 0) + change
      if (turns > 0) this.openTurns.set(id, turns)
      else this.openTurns.delete(id)
    }
  }

  private wake(): void {
    this.wakeAgain = true
    if (this.waking) return
    this.waking = true
    while (this.wakeAgain && this.waiting.size > 0) {
      this.wakeAgain = false
      for (const [owner, request] of this.waiting) this.request(owner, request)
    }
    this.waking = false
  }
}
