import type { FindingsReport } from '../logging/analysis/findings/report'
import type { ShownExample } from '../logging/analysis/story/shown-findings'
import { exactly as term } from '../logging/query/print'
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
import { word } from './voice'

const say = sayIn('findings')

/** A link to each lane. Those with one name are told apart by letter. */
export function laneLinks({ lanes }: ShownExample): Part[] {
  const names = lanes.map(({ root, name, id }) => (root ? rootName(root) : name || id))
  return lanes.map(({ id, isRoot }, index) => {
    const twinsIn = (some: string[]): number => some.filter((name) => name === names[index]).length
    const letter = twinsIn(names) > 1 ? ` (${String.fromCharCode(65 + twinsIn(names.slice(0, index)))})` : ''
    return { text: names[index] + letter, ...(isRoot ? { root: id } : { instruction: id }) }
  })
}

function slotsOf(example: ShownExample): Slots {
  const { facts, lanes, place } = example
  const links = laneLinks(example)
  function partOf(name: string, fact: string): Part {
    if (name === 'resource')
      return { text: fact, ...(place ? { place: place.id } : { query: term('resource', fact) }) }
    const lane = ['first', 'second'].indexOf(name)
    if (lanes[lane])
      return fact === (lanes[lane].type || lanes[lane].id) ? links[lane] : { ...links[lane], text: fact }
    return links.find((_, index) => lanes[index].isRoot && lanes[index].type === fact) ?? code(fact)
  }
  return Object.fromEntries(
    Object.entries(facts).map(([name, fact]) => [
      name,
      typeof fact === 'string'
        ? partOf(name, fact)
        : figure(typeof fact === 'number' ? formatCount(fact) : formatDuration(fact.ms)),
    ]),
  )
}

export const whatHappened = (example: ShownExample): Sentence =>
  say(`sentence.${example.variant}`, slotsOf(example))

export function stepsOf(example: ShownExample): string[] {
  const [slots, links] = [slotsOf(example), laneLinks(example)]
  return example.moments.map(({ step, lane }) => textOf(say(`step.${step}`, { ...slots, name: links[lane] })))
}

/** What stands between backticks in a remedy is code. */
export function howToFix(example: ShownExample): Sentence {
  const slots = slotsOf(example)
  return word(`findings.remedy.${example.remedy}`)
    .split('`')
    .flatMap((piece, index) => (index % 2 === 1 ? code(textOf(fill(piece, slots))) : fill(piece, slots)))
}

/** The answer to "is anything wrong?". It is an all-clear only if every check ran over everything. */
export function verdictOf({ instructions, checks, total, errors, pending }: FindingsReport): Sentence {
  const counted = (key: string, count: number): Sentence[] =>
    count > 0 ? [say(`lead.${key}`, { count: { text: formatCount(count) } }, count)] : []
  const found = [...counted('errors', errors), ...counted('warnings', total - errors)]
  if (pending > 0) return paragraph([...found, say('lead.checking')])
  if (total > 0) return paragraph(found)
  const unchecked = checks.filter(({ ran }) => ran !== 'fully').length
  const none = say(
    unchecked > 0 ? 'lead.noneSeen' : 'lead.none',
    { instructions: { text: formatCount(instructions) } },
    instructions,
  )
  return paragraph([none, ...counted('unchecked', unchecked)])
}
