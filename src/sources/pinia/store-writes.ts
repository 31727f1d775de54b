import { context } from '../../capture/causes/context'
import { pageState } from '../../capture/causes/page-state'
import { isRef, ownValue, withoutProxies } from '../../capture/host-values'
import { isObject, rawOf } from '../../capture/writes/differences'
import { type Holder, knownHolder, noteList, type StateOwner } from '../vue/holders'
import { type Action, asChanges, type ChangeReport, type Write } from './action'

const MAX_UNCERTAIN = 20

/** Gives each write to a store to the action that made it. With no transform, that may be one of several. */
export class StoreWrites implements StateOwner {
  readonly source = 'pinia'
  isWatching = true
  /** Without the transform, this holds each unfinished action with the number of uncertain writes that came before it. */
  private readonly unfinished = new Map<Action, number>()
  private readonly uncertain: (Write & { owners: string[] })[] = []
  private uncertainCount = 0

  /** Names the state after its store. A setup store's refs are named too, since its code writes straight to them. */
  own(storeId: string, state: object): void {
    const raw = rawOf(state) as object
    Object.assign(knownHolder(raw), { name: storeId, top: { owner: this, path: [] } })
    for (const key of Object.keys(raw)) {
      const member = ownValue(raw, key)
      if (!isObject(member)) continue
      const target = withoutProxies(member)
      if (target === member && !isRef(target)) continue
      Object.assign(knownHolder(target), { name: `${storeId}.${key}`, top: { owner: this, path: [key] } })
      noteList(target, true)
    }
  }

  begin(action: Action): void {
    action.gatherer = this
    if (!pageState().traced) this.unfinished.set(action, this.uncertainCount)
  }

  /** Returns nothing if the action's own report is all, and can wait. */
  end(action: Action): ChangeReport | undefined {
    action.gatherer = undefined
    if (this.unfinished.size === 0) return action.isSettled ? undefined : action.report()
    const since = this.uncertainCount - (this.unfinished.get(action) ?? this.uncertainCount)
    this.unfinished.delete(action)
    const report = action.report()
    const uncertain = since > 0 ? this.uncertain.slice(-since) : []
    if (this.unfinished.size === 0) this.uncertain.length = 0
    const { changes } = asChanges(uncertain)
    if (!changes) return report
    const possibleOwners = [...new Set([...uncertain.flatMap(({ owners }) => owners), action.id])]
    return {
      ...report,
      uncertainChanges: changes,
      possibleOwners,
      ...(since > MAX_UNCERTAIN && { changesIncomplete: true }),
    }
  }

  noteWrite(holder: Holder, key: unknown, before: () => unknown, after: unknown): void {
    for (let running = context().cause?.instruction; running; running = (running as Action).parent)
      if ((running as Action).gatherer === this) return (running as Action).gather(holder, key, before, after)
    if (this.unfinished.size === 0 || pageState().traced) return

    const candidates: Action[] = []
    for (const action of this.unfinished.keys()) if (candidates.push(action) === MAX_UNCERTAIN) break
    if (candidates.length === 1) {
      candidates[0].inferred = true
      return candidates[0].gather(holder, key, before, after)
    }
    this.uncertainCount++
    const write = {
      path: holder.pathTo(key),
      before: before(),
      after,
      owners: candidates.map(({ id }) => id),
    }
    if (this.uncertain.push(write) > MAX_UNCERTAIN) this.uncertain.shift()
  }
}
