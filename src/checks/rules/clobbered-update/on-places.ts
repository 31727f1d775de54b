import { isSameSite, type InferredUpdate, type RootRow, type WriteRow } from '../../../recording/app-rows'
import { isNotice, mayBeBusyFlag } from '../../../recording/place-names'
import type { RecordingData } from '../../../recording/recording-data'
import { hasFailed } from '../../../recording/request-meaning'
import { isSameValue, touchesSame } from '../../../recording/written-values'
import { MAX_NEIGHBOURS } from '../../access'
import type { Fault } from '../../fault'
import { remedyForPlace } from '../../library'
import { labelOf, rowsOf } from '../../traffic'
import { holderWriteOf, indexAmong, isSameTurn, replyOf } from '../../write-order'

/** An update is judged once, at the first write of its rollback. */
export function onPlaces(data: RecordingData, write: WriteRow): Fault | undefined {
  const update = write.afterRequest === null ? undefined : data.app.updateOfWrite.get(write)
  if (update?.rollback !== write || write.place.unmountedAt <= write.time) return undefined
  for (const { write: applied, rollback } of update.changes) {
    const reply = rollback && replyOf(data, rollback)
    // What a refetch brings is the server's word, and no snapshot.
    if (!rollback || (reply && !hasFailed(reply.request))) continue
    for (const restoring of writesOfRollback(data, rollback)) {
      const victim = victimOf(data, applied, restoring)
      if (victim) return describe(data, update, applied, restoring, victim)
    }
  }
  return undefined
}

/** Putting back a whole list also writes every place within it, and putting back a record writes each field. */
function writesOfRollback(data: RecordingData, rollback: WriteRow): WriteRow[] {
  const holder = holderWriteOf(data, rollback)
  const own = holder.root?.writes ?? []
  const index = indexAmong(own, holder)
  const isPart = (write: WriteRow): boolean =>
    write !== holder &&
    isSameTurn(write, holder) &&
    (write.within === holder.place.id || isSameSite(write, holder))
  return [holder, ...own.slice(Math.max(0, index - MAX_NEIGHBOURS), index + MAX_NEIGHBOURS).filter(isPart)]
}

/** The latest write of another root's, since `applied`, that `restoring` undoes. */
function victimOf(data: RecordingData, applied: WriteRow, restoring: WriteRow): WriteRow | undefined {
  if (restoring.is('unchanged')) return undefined
  const restored = data.valuesOf(restoring)
  const { writes, name } = restoring.place
  if (mayBeBusyFlag(name, restored.before, restored.after) || isNotice(name, restored.after)) return undefined
  // `likes--` takes back its own share alone.
  if (restoring.is('readFirst') && typeof restored.after === 'number') return undefined
  const index = indexAmong(writes, restoring)
  for (const other of writes.slice(Math.max(0, index - MAX_NEIGHBOURS), index).reverse()) {
    if (other === applied || other.time < applied.time) break
    if (!other.root || other.root === applied.root || other.is('unchanged')) continue
    // An edit that sent nothing itself was left to this root to save, and has failed with it.
    if (isSameSite(other, applied) && !other.root.mayChangeServer && other.afterRequest === null) continue
    // The other update has failed too, and either value is its to lose.
    const { request } = data.app.updateOfWrite.get(other)?.sent ?? {}
    if (request && hasFailed(request) && (request.end ?? Infinity) <= restoring.time) continue
    const values = data.valuesOf(other)
    if (!touchesSame(values, restored) || (!values.changes && isSameValue(values.after, restored.after)))
      continue
    if (!isOnlyConfirmed(data, applied, other)) return other
  }
  return undefined
}

/** The other root brought no change but this update's own, as a list drawn again does. */
function isOnlyConfirmed(data: RecordingData, applied: WriteRow, other: WriteRow): boolean {
  return (
    applied.place === other.place &&
    isSameValue(data.valuesOf(applied).after, data.valuesOf(other).after) &&
    !data.valuesOf(other).changes
  )
}

function describe(
  data: RecordingData,
  { sent }: InferredUpdate,
  applied: WriteRow,
  restoring: WriteRow,
  victim: WriteRow,
): Fault {
  const rival = data.app.updateOfWrite.get(victim)?.sent ?? replyOf(data, victim)
  const second = rival && rival.row !== sent.row ? rival.row : (victim.root as RootRow)
  const isGuessed = restoring.is('causeInferred') || victim.is('causeInferred')
  return {
    variant: 'clobberedPlace',
    remedy: remedyForPlace(restoring.place, 'clobberedPlace'),
    severity: isGuessed ? 'warning' : undefined,
    rows: rowsOf(rival ? [sent, rival] : [sent]),
    actors: [sent.row, second],
    anchor: `${applied.root?.id}/${sent.request.id}`,
    type: holderWriteOf(data, restoring).place.name,
    place: restoring.place,
    race: { older: restoring, newer: victim },
    callSource: restoring.callSource ?? sent.request.callSource,
    facts: { request: labelOf(sent.request), late: { ms: restoring.time - victim.time } },
    inferred: isGuessed,
    moments: [
      { row: sent.row, time: applied.time, step: 'applied' },
      { row: second, time: victim.time, step: 'changed' },
      { row: sent.row, time: sent.request.end ?? restoring.time, step: 'requestFailed' },
      { row: sent.row, time: restoring.time, step: 'restored', fault: true },
    ],
  }
}
