// Where a written value came from, as far as the values themselves show. Only the page has the replies to look in.
import type { Basis, StateWrite } from '../../model/app-events'
import { type Cause, repliesOf } from '../causes/cause'
import type { Reply } from '../causes/reply'
import { withoutGetters } from '../host-values'
import { type Difference, isObject, memberOf, rawOf } from './differences'

const SHARES = ['whole', 'part', 'none'] as const
const NUMBER = /-?\d+(?:\.\d+)?/g
const MAX_SEARCHED = 500
const MAX_LABEL_LENGTH = 100

export function shareOfReplies(value: unknown, key: string, cause: Cause): StateWrite['fromReply'] {
  const shares: StateWrite['fromReply'][] = []
  for (const reply of repliesOf(cause)) {
    if (reply.body !== undefined && shares.push(reply.share(value, key)) && shares.at(-1) === 'whole') break
  }
  return SHARES.find((share) => shares.includes(share))
}

/** The code's own basis, unless the values show another. */
export function basisOfValues(
  { before, after, steps }: Difference,
  differences: readonly Difference[],
  ofCode: Basis | undefined,
  reply: Reply | undefined,
): Basis | undefined {
  const basis = (ofCode ?? 'own') === 'own' && extendsList(before, after) ? 'current' : ofCode
  if (reply?.body === undefined) return basis
  if (basis !== 'earlier' && isObject(after) && after !== before && reply.holdsItself(after, '')) return 'own'
  if (basis === undefined) return movedByAmountIn(reply, before, after) ? 'current' : undefined
  if (basis !== 'current') return basis
  // Code that builds on a record or a list may still put its reply in the place of something that was there.
  const parts = differences.length > 0 ? differences : [{ before, after, steps }]
  if (!parts.some(dropsSomething) || !parts.some((part) => isTakenFrom(reply, part))) return 'current'
  return isObject(after) ? undefined : 'own'
}

/** A longer list that holds the very objects of the old one was built from it. A snapshot holds only some of them. */
function extendsList(before: unknown, after: unknown): boolean {
  if (!Array.isArray(before) || !Array.isArray(after) || after.length <= before.length) return false
  const itemsOf = (list: unknown[]): unknown[] =>
    Array.from({ length: Math.min(list.length, MAX_SEARCHED) }, (_, index) => memberOf(list, index))
  const [old, fresh] = [itemsOf(before).slice(0, MAX_SEARCHED / 2), new Set(itemsOf(after))]
  return isObject(old[0]) && old.every((item) => fresh.has(item))
}

function dropsSomething({ before, after }: Difference): boolean {
  if (typeof before === 'string' && typeof after === 'string') return !after.includes(before)
  if (Array.isArray(before) && Array.isArray(after))
    return withoutGetters(before)
      .slice(0, MAX_SEARCHED)
      .some((item) => !withoutGetters(after).includes(item))
  return before !== undefined && before !== null
}

/** A number or a flag is in a reply by chance too often, so it counts only under the same key. */
function isTakenFrom(reply: Reply, { after, steps }: Difference): boolean {
  if (typeof after === 'string' || isObject(after)) return reply.share(after, '') === 'whole'
  const key = steps.at(-1)
  const holders = [reply.body]
  for (const holder of holders) {
    if (!isObject(holder) || holders.length > MAX_SEARCHED) continue
    if (after !== undefined && typeof key === 'string' && memberOf(holder, key) === after) return true
    holders.push(
      ...Object.keys(holder)
        .slice(0, MAX_SEARCHED)
        .map((name) => memberOf(holder, name)),
    )
  }
  return false
}

/** A sum, or a label around one, has moved by a number that the reply gave. */
function movedByAmountIn(reply: Reply, before: unknown, after: unknown): boolean {
  const [old, fresh] = [before, after].map((value) => {
    const only = Array.isArray(value) && value.length === 1 ? rawOf(memberOf(value, 0)) : value
    return typeof only === 'number' || typeof only === 'string' ? String(only) : ''
  })
  if (fresh.length > MAX_LABEL_LENGTH || old.replace(NUMBER, '') !== fresh.replace(NUMBER, '')) return false
  const [from, to] = [old, fresh].map((text) => (text.match(NUMBER) ?? []).map(Number))
  const moved = to.flatMap((number, index) =>
    number === from[index] ? [] : [[number, number - from[index]]],
  )
  return (
    moved.length > 0 &&
    moved.some(([, step]) => reply.has(Math.abs(step))) &&
    !moved.some(([number]) => reply.has(number))
  )
}
