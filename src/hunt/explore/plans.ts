// Chooses which of the things that were tried are worth a hunt, and in which order.
import type { Way } from '../result'
import { sends, type Trial } from './scout'

/** A short journey, and the ways in which its first trial is to be hurried or failed. */
export interface Plan {
  /** Equal for plans that would exercise the same code. */
  key: string
  first: Trial
  second?: Trial
  ways: Way[]
  /** The lowest is hunted first. */
  rank: number
}

const OF_A_PAIR: Way[] = ['late', 'early']
const OF_ONE: Way[] = ['swapped', 'twice', 'failed']

/** By how often each turns out to be an error. A read that fails is a warning at most. */
const RANKS = { twice: 0, neighbours: 0, write: 1, samePart: 2, duringLoad: 3, idleNeighbour: 3, read: 8 }
/** From this rank on, the first half of the time is better spent on finding more controls. */
export const LONG_SHOT = 5

/** Neighbours that send other requests run other code, as "Sort" and "Refresh" do. One field's values do not. */
function kindOf({ moves, effect }: Trial): string {
  const move = moves.at(0)
  return move?.value !== undefined && !effect.wrote
    ? `${move.control.id} ${sends(effect)}`
    : `${moves.at(-1)?.control.family} ${effect.requests}`
}

const isLoad = ({ moves }: Trial): boolean => moves.length === 0
const leadsOn = (path: Trial[], other: Trial[]): boolean =>
  path.every((trial, index) => other[index] === trial)

function rankOfPair(first: Trial, second: Trial): number | undefined {
  if (first === second) return first.isRepeatable ? RANKS.twice : undefined
  if (isLoad(second) || second.effect.reloaded || first.path.includes(second)) return undefined
  const isNeighbour = first.family === second.family
  const isOnOneWay = leadsOn(first.path, second.path) || leadsOn(second.path, first.path)
  // What is several steps beyond the first cannot come right after it.
  if (!(isNeighbour || isOnOneWay) || second.path.slice(0, -1).includes(first)) return undefined
  // The tab that was already open did nothing when it was tried, but it will after another.
  if (isNeighbour && second.effect.parts.length === 0) return RANKS.idleNeighbour
  if (first.effect.screen === second.effect.screen && !first.effect.wrote) return undefined
  if (isNeighbour && sends(second.effect)) return RANKS.neighbours
  if (!second.effect.parts.some((part) => first.effect.parts.includes(part))) return undefined
  return (isLoad(first) ? RANKS.duringLoad : RANKS.samePart) + (sends(second.effect) ? 0 : 1)
}

/** The plans that are not among those `done`, the most promising first. */
export function plansFor(trials: readonly Trial[], ways: readonly Way[], done: readonly Plan[]): Plan[] {
  const plans = new Map<string, Plan>()
  function add(first: Trial, second: Trial | undefined, rank: number | undefined): void {
    const key = `${kindOf(first)} > ${second && kindOf(second)}`
    const wanted = (second ? OF_A_PAIR : OF_ONE).filter((way) => ways.includes(way))
    if (rank === undefined || wanted.length === 0 || rank >= (plans.get(key)?.rank ?? Infinity)) return
    plans.set(key, { key, first, second, ways: wanted, rank })
  }
  for (const first of trials.filter(({ effect }) => sends(effect))) {
    add(first, undefined, first.effect.wrote ? RANKS.write : RANKS.read)
    for (const second of trials) add(first, second, rankOfPair(first, second))
  }
  for (const { key } of done) plans.delete(key)
  // One request is mostly sent by one line, so those that have not been held yet come first.
  for (const plan of plans.values())
    plan.rank += done.filter(
      ({ first }) => String(first.effect.requests) === String(plan.first.effect.requests),
    ).length
  return [...plans.values()].sort((a, b) => a.rank - b.rank)
}

/** What is done before the first of a plan, from the load on. */
export function approachOf({ first, second }: Plan): Trial[] {
  const isDeeper = second && first.family !== second.family && second.path.length > first.path.length
  return (isDeeper ? second.path : first.path).filter((trial) => trial !== first)
}
