import { readable } from '../analysis/instruction/shown-bar'
import type { ShownExample, ShownReport } from '../analysis/story/shown-findings'
import type { Doubt } from '../checks/verdict'
import type { Facts } from '../checks/fault'
import { exactly as term } from '../query/print'
import { formatCount, formatDuration } from './figures'
import { rootName } from './roots'
import {
  code,
  figure,
  fill,
  paragraph,
  type Part,
  sayIn,
  type Sentence,
  type Slots,
  textOf,
} from './sentence'
import { nameOf, word } from './voice'

const say = sayIn('findings')

export const laneOrder = ({ lanes }: ShownExample): number[] =>
  [...lanes.keys()].sort((a, b) => lanes[a].start - lanes[b].start)

/** A link to each lane. Those with one name are told apart by letter, in the order that they began. */
export function laneLinks(example: ShownExample): Part[] {
  const names = example.lanes.map(({ root, name, id }) => (root ? rootName(root) : name || id))
  const order = laneOrder(example)
  return example.lanes.map(({ id, isRoot }, index) => {
    const twins = order.filter((other) => names[other] === names[index])
    const letter = twins.length > 1 ? ` (${String.fromCharCode(65 + twins.indexOf(index))})` : ''
    return { text: names[index] + letter, ...(isRoot ? { root: id } : { instruction: id }) }
  })
}

function plainPart(fact: Facts[string]): Part {
  if (typeof fact === 'string') return code(fact)
  return figure(typeof fact === 'number' ? formatCount(fact) : formatDuration(fact.ms))
}

function slotsOf(example: ShownExample): Slots {
  const { facts, lanes, place } = example
  const links = laneLinks(example)
  function partOf(name: string, fact: string): Part {
    if (name === 'summary') return { text: fact }
    if (name === 'resource')
      return { text: fact, ...(place ? { place: place.id } : { query: term('resource', fact) }) }
    if (name === 'type') return { text: fact, query: term('type', fact) }
    if (name === 'phase') return figure(nameOf('phase', fact))
    const lane = ['first', 'second'].indexOf(name)
    if (lanes[lane])
      return fact === (lanes[lane].type || lanes[lane].id) ? links[lane] : { ...links[lane], text: fact }
    const named = links.filter((_, index) =>
      lanes[index].isRoot ? lanes[index].type === fact : lanes[index].name === readable(fact),
    )
    return named.length === 1 ? named[0] : code(fact)
  }
  return Object.fromEntries(
    Object.entries(facts).map(([name, fact]) => [
      name,
      typeof fact === 'string' ? partOf(name, fact) : plainPart(fact),
    ]),
  )
}

export const whatHappened = (example: ShownExample): Sentence =>
  say(`sentence.${example.variant}`, slotsOf(example))

export function stepsOf(example: ShownExample): Sentence[] {
  const [slots, links] = [slotsOf(example), laneLinks(example)]
  return example.moments.map(({ step, lane }) => say(`step.${step}`, { ...slots, name: links[lane] }))
}

export function howToFix(example: ShownExample): Sentence {
  const slots = slotsOf(example)
  return word(`findings.remedy.${example.remedy}`)
    .split('`')
    .flatMap((piece, index) => (index % 2 === 1 ? code(textOf(fill(piece, slots))) : fill(piece, slots)))
}

/** The answer to "is anything wrong?". It is an all-clear only if every check ran over everything. */
export function verdictSentence({ verdict, instructions, checks, lines, pending }: ShownReport): Sentence {
  const counted = (key: string, count: number): Sentence[] =>
    count > 0 ? [say(`lead.${key}`, { count: { text: formatCount(count) } }, count)] : []
  const found = [...counted('errors', lines.error), ...counted('warnings', lines.warning)]
  if (pending > 0) return paragraph([...found, say('lead.checking')])
  const unchecked = checks.filter(({ ran }) => ran !== 'fully').length
  const since = [
    ...(found.length === 0 ? [say('lead.noneSince')] : []),
    ...counted('setAside', lines.outdated),
  ]
  const more = verdict.doubts.length > 0 ? [say('lead.mayBeMore')] : counted('unchecked', unchecked)
  if (verdict.outcome === 'faults') return paragraph([...found, ...since, ...more])
  if (verdict.outcome === 'cannot-tell') return say('lead.cannotTell')
  const none = say(
    unchecked > 0 ? 'lead.noneSeen' : 'lead.none',
    { instructions: { text: formatCount(instructions) } },
    instructions,
  )
  return paragraph([none, ...counted('unchecked', unchecked)])
}

export function doubtSentence({ reason, facts = {}, conflict }: Doubt): Sentence {
  const slots = Object.entries(facts).map(([name, fact]) => {
    const root = conflict?.rootIds[['first', 'second'].indexOf(name)]
    return [name, root ? { text: String(fact), root } : plainPart(fact)]
  })
  return say(`doubt.${reason}`, Object.fromEntries(slots))
}
