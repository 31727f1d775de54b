// Some values tell what the app has done rather than what the server said: receipts, tallies and times.
import { isSameSite } from '../../../recording/app-rows'
import { isRead, isSameTarget } from '../../../recording/request-meaning'
import { requestTypeOf } from '../../traffic'
import type { OpenedRace } from './race'

const LAST_OF_ANYTHING = /(?:^|\.)(?:last|latest|recent)(?![a-z]|_?[nN]ame)/
const LAST_TO_END =
  /(?:^|\.)last_?(?:request|response|reply|loaded|fetched|received|completed|finished)_?(?:id|url)?$/i
const MEASUREMENT_NAME =
  /time|duration|elapsed|latency|took|(?:[a-z]|\b)(?:At|Ms)$|(?:updated|fetched|synced)$/i
const IN_EVERY_REPLY = /time$|remaining|quota|rate_?limit|csrf|xsrf|etag|(?:request|trace)_?id/i
const CLOCK_TEXT = /\d:\d\d|\d ?ms\b/
const NUMBER = /-?\d+(?:[.,]\d+)*/g
/** What a root does before its first reply is among so many of its writes. */
export const FIRST_WRITES = 10
const LONGEST_LABEL = 100
/** Any larger number is a time. */
const LARGEST_AMOUNT = 1e9

/** It tells which request ended last, as "Saved A" does, and that is true whichever it was. */
export function isReceipt({
  older,
  reply,
  newerReply,
  ours: { before, after },
  share,
  areRivals,
  isEcho,
}: OpenedRace): boolean {
  const { name } = older.place
  const isObject = typeof after === 'object' && after !== null
  const isOfAnyReply =
    newerReply !== undefined && requestTypeOf(reply.request) !== requestTypeOf(newerReply.request)
  if (!isObject && isOfAnyReply && IN_EVERY_REPLY.test(name)) return true
  if (areRivals || isRead(reply.request)) return !isObject && LAST_TO_END.test(name)
  if (LAST_OF_ANYTHING.test(name)) return true
  const isOfAnother = newerReply !== undefined && !isSameTarget(reply.request, newerReply.request)
  if (isObject) {
    const [id, otherId] = [after, before].map((value) => Object(value).id as unknown)
    return (
      (id !== undefined && otherId !== undefined && id !== otherId) ||
      (isOfAnother && share !== 'whole' && !Array.isArray(after))
    )
  }
  if (typeof after !== 'string' && !/id$/i.test(name)) return false
  // A save that echoes its own text may overwrite what has been typed since.
  return (
    share !== 'whole' ||
    isOfAnother ||
    (reply.request.method === 'POST' && (newerReply !== undefined || !isEcho))
  )
}

/** Before the race, after the newer write and after the older: if they are numbers, or one label around numbers. */
export function numbersOf({ theirs, ours }: OpenedRace): [number, number, number] | undefined {
  const texts = [theirs.before, theirs.after, ours.after].map((value) =>
    typeof value === 'number' || typeof value === 'string' ? String(value).replace(/<[^>]*>/g, ' ') : '',
  )
  const [, shape, otherShape] = texts.map((text) => text.replace(NUMBER, '').replace(/s\b/g, ''))
  if (shape !== otherShape || shape.length > LONGEST_LABEL) return undefined
  const [first, newer, older] = texts.map((text) =>
    (text.match(NUMBER) ?? []).map((one) => parseFloat(one.replaceAll(',', ''))),
  )
  const index = older.findIndex((number, at) => at < newer.length && number !== newer[at])
  return index < 0 ? undefined : [first[index] ?? 0, newer[index], older[index]]
}

/** Each reply moved it the same way, as it does a sum that the app keeps in a plain variable. */
export function keepsGrowing(race: OpenedRace): boolean {
  const [first, newer, older] = numbersOf(race) ?? [NaN, NaN, NaN]
  return !race.isTyped && (newer - first) * (older - newer) > 0
}

/** It is in the reply by chance, if at all. */
export function isCounter(race: OpenedRace): boolean {
  const [first, newer, older] = numbersOf(race) ?? [NaN, NaN, NaN]
  return !race.isTyped && Math.abs(newer - first) === 1 && older - newer === newer - first
}

/** It is not in the reply, but may be worked out from it, as a count, a price or a verdict is. */
export function mayBeWorkedOut(race: OpenedRace): boolean {
  const { after } = race.ours
  if (MEASUREMENT_NAME.test(race.older.place.name) || after instanceof Date || CLOCK_TEXT.test(String(after)))
    return false
  // What also runs before the reply draws the place from other state.
  const isDrawn = race.older.root?.writes
    .slice(0, FIRST_WRITES)
    .some((one) => one.afterRequest === null && one.place === race.older.place && isSameSite(one, race.older))
  if (isDrawn) return false
  if (typeof after === 'object' || typeof after === 'boolean') return true
  const [, newer, older] = numbersOf(race) ?? []
  if (older === undefined) return race.isTyped
  // "Loaded 1" and "Loaded 2" only repeat what was asked.
  const repeatsQuestion = race.contrasts.some(
    (one) => Number(one.older) === older && Number(one.newer) === newer,
  )
  const isRandom = typeof after === 'number' && String(after).length > 15 && after < 1
  return older < LARGEST_AMOUNT && !repeatsQuestion && !isRandom && !keepsGrowing(race)
}
