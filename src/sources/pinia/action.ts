import type { Changes } from '../../model/events'
import type { Ownership } from '../../capture/owners'
import { WatchedInstruction } from '../../capture/watched-instruction'
import type { Difference } from './state-copy'

/** What an action's ending event says of its store. */
export interface ChangeReport {
  changes?: Changes
  /** Some of `changes` came after an `await`, while this was the store's only unfinished action. */
  inferred?: true
  /** Made by one of `possibleOwners`, of which this action is one. */
  uncertainChanges?: Changes
  possibleOwners?: string[]
  /** The state was too large, or changed too often, to be compared throughout. */
  changesIncomplete?: true
}

type ChangesByPath = Map<string, Difference>

/** One call of an action, and the changes of state gathered for it. */
export class Action extends WatchedInstruction {
  changesIncomplete: true | undefined
  private readonly own: ChangesByPath = new Map()
  private readonly uncertain: ChangesByPath = new Map()
  private readonly possibleOwners = new Set<string>()
  private inferred: true | undefined

  gather(found: readonly Difference[], { inferred, possibleOwners }: Ownership): void {
    const gathered = possibleOwners ? this.uncertain : this.own
    for (const difference of found) {
      const earlier = gathered.get(difference.path)
      gathered.set(difference.path, earlier ? { ...difference, before: earlier.before } : difference)
    }
    for (const id of possibleOwners ?? []) this.possibleOwners.add(id)
    this.inferred ??= inferred
  }

  report(): ChangeReport {
    const { inferred, changesIncomplete } = this
    const report: ChangeReport = {}
    if (this.own.size > 0) report.changes = asChanges(this.own)
    if (this.uncertain.size > 0) {
      report.uncertainChanges = asChanges(this.uncertain)
      report.possibleOwners = [...this.possibleOwners]
    }
    return { ...report, ...(inferred && { inferred }), ...(changesIncomplete && { changesIncomplete }) }
  }
}

function asChanges(gathered: ChangesByPath): Changes {
  const side = (name: 'before' | 'after'): unknown =>
    Object.fromEntries(Array.from(gathered, ([path, difference]) => [path, difference[name]]))
  return { before: side('before'), after: side('after') }
}
