import { isSameSite, type SentRequest, type WriteRow } from '../../../recording/app-rows'
import type { RecordingData } from '../../../recording/recording-data'
import { isRead, isSameRequest } from '../../../recording/request-meaning'
import type { WrittenValues } from '../../../recording/written-values'
import { type Contrast, contrastsOf, fieldsOf, isTyping, mayBeWider } from '../../parameters'
import { bodyOf, requestTypeOf } from '../../traffic'
import { holderWriteOf } from '../../write-order'

/** `older` was asked for first, and written last. */
export interface WriteRace {
  older: WriteRow
  newer: WriteRow
  /** The writes that the older reply made to the place in a row. `older` is the last. */
  run: WriteRow[]
  reply: SentRequest
  newerReply: SentRequest | undefined
  /** No other root wrote between the two. */
  isAdjacent: boolean
}

/** A race with its values read and its requests compared. */
export interface OpenedRace extends WriteRace {
  theirs: WrittenValues
  /** From the newer value to the older one. */
  ours: WrittenValues
  /** How much of the older value is its reply's. */
  share: WriteRow['fromReply']
  /** The older request sent this very value. */
  isEcho: boolean
  contrasts: Contrast[]
  /** The two requests ask one question, so only one answer can stand. */
  areRivals: boolean
  /** Rivals that ask about different things, and whose answers one piece of code wrote. */
  areTwins: boolean
  /** They carry one text as it was at two keystrokes. */
  isTyped: boolean
}

export function openRace(data: RecordingData, race: WriteRace): OpenedRace {
  const { older, newer, run, reply, newerReply, isAdjacent } = race
  const [theirs, last] = [data.valuesOf(newer), data.valuesOf(older)]
  const ours =
    isAdjacent && run.length === 1 ? last : { before: theirs.after, after: last.after, changes: null }
  const shares = run.map((write) => holderWriteOf(data, write).fromReply)
  const found = (['whole', 'part', null] as const).find((one) => shares.includes(one))
  // A number that merely contains one of the reply's does so by chance.
  const share = found === undefined || (found === 'part' && typeof ours.after === 'number') ? 'none' : found
  const isEcho = fieldsOf(bodyOf(data, reply)).some(([, value]) => value === ours.after)
  const opened = { ...race, theirs, ours, share, isEcho } as const
  if (!newerReply) return { ...opened, contrasts: [], areRivals: false, areTwins: false, isTyped: false }

  const contrasts = contrastsOf(data, reply, newerReply)
  const [isOneSite, isOneType] = [
    isSameSite(older, newer),
    requestTypeOf(reply.request) === requestTypeOf(newerReply.request),
  ]
  const isTyped = (isOneSite || isOneType) && isTyping(contrasts)
  const bothRead = isRead(reply.request) && isRead(newerReply.request)
  const areRivals = bothRead
    ? isOneType || (isOneSite && (share === 'whole' || (contrasts.length === 1 && mayBeWider(contrasts))))
    : isTyped &&
      isOneType &&
      share === 'whole' &&
      reply.request.method === 'POST' &&
      reply.request.status !== 201
  const areTwins = areRivals && isOneSite && !isSameRequest(reply.request, newerReply.request)
  return { ...opened, contrasts, areRivals, areTwins, isTyped }
}
