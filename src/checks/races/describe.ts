import type { Actor, EvidenceStep, Fault, Remedy, Variant } from '../fault'
import { remedyForPlace } from '../library'
import { labelOf, rowsOf } from '../traffic'
import { holderWriteOf } from '../write-order'
import { isRollback, kindOfLate } from './kinds'
import type { Pair } from './pairs'

export interface Conflict extends Pair {
  /** The evidence cannot settle it. */
  isUndecided: boolean
}

function variantOf(conflict: Conflict): Variant & Remedy {
  const { late, other } = conflict
  const kind = kindOfLate(conflict)
  if (!late.reply) return 'staleTimeout'
  if (isRollback(conflict)) return 'clobberedPlace'
  if (kind !== 'replaces') return kind === 'buildsOnCurrent' ? 'staleAddition' : 'lostUpdate'
  if (late.followsFailure) return 'staleFailure'
  if (other.reply) return 'staleReply'
  return other.save && late.followsRead ? 'staleOverOptimistic' : 'staleOverEdit'
}

export function describe(conflict: Conflict): Fault {
  const { data, late, other, earlier, isUndecided } = conflict
  const variant = variantOf(conflict)
  const { reply } = late
  const rival = other.reply ?? (variant === 'staleOverEdit' ? undefined : other.save)
  const first: Actor = reply?.row ?? late.root
  const second: Actor = rival && rival.row !== first ? rival.row : other.root
  const { place, action, time } = late.first
  const isGuessed = late.first.is('causeInferred') || other.last.is('causeInferred')
  const remedy = variant === 'staleReply' && !other.followsRead ? 'staleOverEdit' : variant

  const changed: EvidenceStep = {
    row: second,
    time: other.last.time,
    step: other.reply ? 'newerWritten' : 'changed',
  }
  const moments: EvidenceStep[] =
    variant === 'clobberedPlace'
      ? [
          { row: first, time: (earlier ?? late).first.time, step: 'applied' },
          { ...changed, step: 'changed' },
          { row: first, time: reply?.request.end ?? time, step: 'requestFailed' },
          { row: first, time, step: 'restored', fault: true },
        ]
      : [
          { row: first, time: reply?.request.start ?? late.root.start, step: reply ? 'olderSent' : 'began' },
          ...(rival ? [{ row: second, time: rival.request.start, step: 'newerSent' } as const] : []),
          changed,
          { row: first, time, step: lastStepOf(variant), fault: true },
        ]
  return {
    variant,
    remedy: remedyForPlace(place, remedy),
    severity: isGuessed ? 'warning' : undefined,
    isUndecided,
    rows: rowsOf([reply, rival].filter((sent) => sent !== undefined)),
    actors: [first, second],
    anchor: `${late.root.id}/${late.first.afterRequest}`,
    type: holderWriteOf(data, late.first).place.name,
    resource: action ? `${place.name} (${action})` : undefined,
    place,
    race: { older: late.last, newer: other.last },
    callSource: late.last.callSource ?? reply?.request.callSource,
    facts: {
      ...(reply && { older: labelOf(reply.request), request: labelOf(reply.request) }),
      ...(rival && { newer: labelOf(rival.request) }),
      late: { ms: time - other.last.time },
    },
    inferred: isGuessed || isUndecided || (late.basis === null && !late.isFromReply),
    moments,
  }
}

function lastStepOf(variant: Variant): EvidenceStep['step'] {
  if (variant === 'staleTimeout') return 'timeoutWrote'
  return variant === 'staleAddition'
    ? 'olderAdded'
    : variant === 'staleFailure'
      ? 'failureWrote'
      : 'olderWritten'
}
