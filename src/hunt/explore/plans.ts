// Chooses which of the things that were tried are worth a hunt, and in which order.
import { countBy } from '../../model/collections'
import type { Way } from '../result'
import type { Attempt } from './leads'
import { sends } from './visit'

/** A short journey, and the ways in which its first attempt is to be hurried or failed. */
export interface Plan {
  /** Equal for plans that would exercise the same code. */
  key: string
  first: Attempt
  second?: Attempt
  ways: Way[]
  sort: Sort
  /** The lower, the sooner it is hunted. */
  rank: number
}

const OF_A_PAIR: Way[] = ['late', 'early']
const OF_ONE: Way[] = ['swapped', 'twice', 'failed']

/** The sorts of plan, by how often each turns out to be an error. */
const RANKS = {
  /** One control twice, or two of a family, that ask for the same thing: two pages, two searches, two rows. */
  alike: 0,
  /** Other controls that ask for the same thing, as a filter and a sorting do. */
  sameRequest: 1,
  /** A field that sends by itself does so from a timeout, which may outlive its screen. */
  typingThenLeaving: 1,
  write: 1,
  /** Two tabs or two entries of a menu, each with requests of its own. */
  neighbours: 2,
  samePart: 3,
  /** The second sends nothing, or comes while the page loads. */
  longShot: 4,
  /** A read that fails is a warning at most. */
  read: 5,
}
type Sort = keyof typeof RANKS

/** Neighbours that send other requests run other code, as "Sort" and "Refresh" do. One field's values do not. */
function kindOf({ moves, effect }: Attempt): string {
  const move = moves.at(0)
  return move?.value !== undefined && !effect.wrote
    ? `${move.control.id} ${sends(effect)}`
    : `${moves.at(-1)?.control.family} ${effect.requests}`
}

const asksAgain = (first: Attempt, second: Attempt): boolean =>
  second.effect.requests.some((type) => first.effect.requests.includes(type))

/** Screens with the same markup and other requests, as the lists of a menu, meet a late reply in the same way. */
function kindAfter(first: Attempt, second: Attempt): string {
  const { leftScreen, layout } = second.effect
  return leftScreen && !asksAgain(first, second) ? `${second.family} ${layout}` : kindOf(second)
}

const isLoad = ({ moves }: Attempt): boolean => moves.length === 0
const isTyping = ({ moves }: Attempt): boolean => moves.at(-1)?.control.kind === 'field' && !moves.at(-1)?.key
const leadsOn = (path: Attempt[], other: Attempt[]): boolean =>
  path.every((attempt, index) => other[index] === attempt)

function sortOfPair(first: Attempt, second: Attempt): Sort | undefined {
  if (first === second) return first.isRepeatable ? 'alike' : undefined
  if (isLoad(second) || second.effect.reloaded || first.path.includes(second)) return undefined
  const isNeighbour = first.family === second.family
  const isOnOneWay = leadsOn(first.path, second.path) || leadsOn(second.path, first.path)
  // What is several steps beyond the first cannot come right after it.
  if (!(isNeighbour || isOnOneWay) || second.path.slice(0, -1).includes(first)) return undefined
  // The tab that was already open did nothing when it was tried, but it will after another.
  if (isNeighbour && second.effect.parts.length === 0) return 'neighbours'
  if (first.effect.screen === second.effect.screen && !first.effect.wrote) return undefined
  if (isTyping(first) && !isNeighbour && second.effect.leftScreen) return 'typingThenLeaving'
  if (asksAgain(first, second) && isLoad(first)) return 'samePart'
  if (asksAgain(first, second)) return isNeighbour && !first.effect.leftScreen ? 'alike' : 'sameRequest'
  if (isNeighbour && sends(second.effect)) return 'neighbours'
  if (!second.effect.parts.some((part) => first.effect.parts.includes(part))) return undefined
  return isLoad(first) || !sends(second.effect) ? 'longShot' : 'samePart'
}

/** The plans that are not among those `done`, the most promising first. */
export function plansFor(attempts: readonly Attempt[], ways: readonly Way[], done: readonly Plan[]): Plan[] {
  const plans = new Map<string, Plan>()
  function add(first: Attempt, second: Attempt | undefined, sort: Sort | undefined): void {
    const key = `${kindOf(first)} > ${second && kindAfter(first, second)}`
    const wanted = (second ? OF_A_PAIR : OF_ONE).filter((way) => ways.includes(way))
    if (!sort || wanted.length === 0 || RANKS[sort] >= (plans.get(key)?.rank ?? Infinity)) return
    plans.set(key, { key, first, second, ways: wanted, sort, rank: RANKS[sort] })
  }
  for (const first of attempts.filter(({ effect }) => sends(effect))) {
    add(first, undefined, first.effect.wrote ? 'write' : 'read')
    for (const second of attempts) add(first, second, sortOfPair(first, second))
  }
  for (const { key } of done) plans.delete(key)
  // One request is mostly sent by one line, so those that have not been held yet come first.
  for (const plan of plans.values())
    for (const { first, sort } of done)
      if (String(first.effect.requests) === String(plan.first.effect.requests))
        plan.rank += sort === plan.sort ? 1 : 0.25
  // An app is mostly sound or faulty in one way throughout, so a sort that has had many turns gives way.
  const turns = countBy(done, ({ sort }) => sort)
  const orderOf = ({ rank, sort }: Plan): number => rank + (turns.get(sort) ?? 0) / 4
  return [...plans.values()].sort((a, b) => orderOf(a) - orderOf(b))
}

/** What is done before the first of a plan, from the load on. */
export function approachOf({ first, second }: Plan): Attempt[] {
  const isDeeper = second && first.family !== second.family && second.path.length > first.path.length
  return (isDeeper ? second.path : first.path).filter((attempt) => attempt !== first)
}
