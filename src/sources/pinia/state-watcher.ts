import { realClock } from '../../model/clock'
import { ownerAmong, owners } from '../../capture/owners'
import type { Action } from './action'
import { differences, StateCopier, type StateCopy } from './state-copy'

// Comparing is paid for by the app, so it is rationed: so many values at once, and so many more each second.
const MOST_VALUES = 50_000
const VALUES_PER_MS = 100

/** Compares a store's state each time one of its actions starts, pauses or ends, and says who changed it. */
export class StateWatcher {
  readonly unfinished = new Set<Action>()
  /** Undefined while the last comparison could not be made. */
  private last: StateCopy
  private allowance = MOST_VALUES
  private comparedAt = realClock.now()

  constructor(private readonly readState: () => unknown) {}

  /** Gives what has changed since the last call to whoever could have changed it. */
  compare(): void {
    const before = this.last
    const after = (this.last = this.copy())
    if (this.unfinished.size === 0 || (before === after && after !== undefined)) return

    const onStack = owners().running.findLast((owner) => this.unfinished.has(owner as Action)) as
      Action | undefined
    const ownership = onStack ? { owner: onStack } : ownerAmong([...this.unfinished])
    const found = before === undefined || after === undefined ? undefined : [...differences(before, after)]
    for (const action of ownership.owner ? [ownership.owner] : this.unfinished) {
      if (!found) action.changesIncomplete = true
      else if (found.length > 0) action.gather(found, ownership)
    }
  }

  private copy(): StateCopy {
    const now = realClock.now()
    const copier = new StateCopier(
      Math.min(MOST_VALUES, this.allowance + (now - this.comparedAt) * VALUES_PER_MS),
    )
    this.comparedAt = now
    try {
      return copier.copy(this.readState(), this.last)
    } catch {
      // Too large, or a getter threw.
      return undefined
    } finally {
      this.allowance = Math.max(0, copier.valuesLeft)
    }
  }
}
