import type { RunningInstruction } from '../../capture/causes/cause'
import { isSmall } from '../../capture/copy-value'
import { WatchedInstruction } from '../../capture/watched-instruction'
import { compare } from '../../capture/writes/differences'
import type { Changes } from '../../model/events'
import type { Holder } from '../vue/holders'

export interface ChangeReport {
  changes?: Changes
  /** Some of `changes` came after an `await`, while this was the store's only unfinished action. */
  inferred?: true
  /** Made by one of `possibleOwners`, of which this action is one. */
  uncertainChanges?: Changes
  possibleOwners?: string[]
  /** There were more changes than are listed. */
  changesIncomplete?: true
}

export interface Write {
  path: string
  before: unknown
  after: unknown
}

const MAX_PATHS = 100

export class Action extends WatchedInstruction {
  holdsRequests = false
  parent: RunningInstruction | undefined
  inferred: true | undefined
  /** Until it ends: what gathers its store's writes. */
  gatherer: object | undefined
  /** None of the values that it wrote or replaced can change. */
  isSettled = true
  private writes: Write[] = []
  private isIncomplete = false

  gather(holder: Holder, key: unknown, before: () => unknown, after: unknown): void {
    if (this.isIncomplete) return
    const path = holder.pathTo(key)
    let write = this.writes.find((earlier) => earlier.path === path)
    if (write) write.after = after
    else if (this.writes.length < MAX_PATHS) this.writes.push((write = { path, before: before(), after }))
    else this.isIncomplete = true
    this.isSettled &&= isSmall(write?.before) && isSmall(after)
  }

  report(): ChangeReport {
    const { changes, complete } = asChanges(this.writes)
    const report: ChangeReport = changes ? { changes } : {}
    if (this.inferred) report.inferred = true
    if (this.isIncomplete || !complete) report.changesIncomplete = true
    this.writes = []
    return report
  }
}

/** The smallest parts that changed, by paths such as `tasks.0.done`. */
export function asChanges(writes: Iterable<Write>): { changes?: Changes; complete: boolean } {
  const before: [string, unknown][] = []
  const after: [string, unknown][] = []
  let complete = true
  for (const write of writes) {
    const comparison = compare(write.before, write.after, 'index')
    complete &&= comparison.complete
    for (const difference of comparison.found) {
      const path = [write.path, ...difference.steps].join('.')
      before.push([path, difference.before])
      after.push([path, difference.after])
    }
  }
  if (after.length === 0) return { complete }
  return { changes: { before: Object.fromEntries(before), after: Object.fromEntries(after) }, complete }
}
