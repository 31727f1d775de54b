// What stands once a page has settled, and how two such ends differ.
import { groupBy } from '../../model/collections'
import { fieldsOf, labelOf, targetOf, typeOf } from '../tape/request'
import { type AskedRequest, type DoubtfulReply, isSave } from '../tape/tape-player'

export interface PageOutcome {
  address: string
  /** The ARIA snapshot without its live regions. */
  snapshot: string
  /** The text of the live regions, and of dialogs such as `alert`. */
  notices: string[]
  busyMarks: number
  writes: AskedRequest[]
  errors: Error[]
  doubts: Map<string, DoubtfulReply>
  picture?: Buffer
}

export interface EndDifference<Item = string> {
  /** Only the patient run has these. */
  missing: Item[]
  extra: Item[]
}

/** What differs between two patient replays, and so proves nothing. */
export interface Noise {
  lines: RegExp[]
  targets: Set<string>
}

const MAX_SHARED_WORDS = 12
const LIST = /^- '?(?:list|rowgroup|listbox|feed)\b/

export const isEmpty = ({ missing, extra }: EndDifference<unknown>): boolean =>
  missing.length + extra.length === 0

/** An element's line ends in a colon only while it has children, which have lines of their own. */
const lineOf = (indented: string): string => indented.trim().replace(/^- |:$/g, '')

export const linesOf = ({ address, snapshot }: PageOutcome): string[] => [
  `address: ${address}`,
  ...snapshot.split('\n').map(lineOf).filter(Boolean),
]

/** Each of `others` takes away one equal item. */
export function without(items: readonly string[], others: readonly string[]): string[] {
  const left = groupBy(others, (item) => item)
  return items.filter((item) => left.get(item)?.pop() === undefined)
}

export function withoutNoise(lines: readonly string[], { lines: patterns }: Noise): string[] {
  const left = [...lines]
  for (const pattern of patterns) {
    const index = left.findIndex((line) => pattern.test(line))
    if (index >= 0) left.splice(index, 1)
  }
  return left
}

/** The order of lines does not count, since a list's items may come in any order. */
export function screenDifference(patient: PageOutcome, hurried: PageOutcome, noise: Noise): EndDifference {
  const [before, after] = [linesOf(patient), linesOf(hurried)]
  const [missing, extra] = [without(before, after), without(after, before)]
  if (isEmpty({ missing, extra })) return movedItems(patient, hurried)
  const [lost, gained] = [withoutNoise(missing, noise), withoutNoise(extra, noise)]
  return {
    missing: lost.filter((line) => !gained.some((other) => isReordered(line, other))),
    extra: gained.filter((line) => !lost.some((other) => isReordered(line, other))),
  }
}

/** A snapshot runs the items of a list of plain elements together, as one line of text. */
function isReordered(line: string, other: string): boolean {
  if (line.length !== other.length || !line.startsWith('text: ')) return false
  const [ours, theirs] = [line, other].map((text) => text.replace(/^text: "?|"$/g, '').split(' '))
  const first = ours.findIndex((word, index) => word !== theirs[index])
  const last = ours.findLastIndex((word, index) => word !== theirs[index])
  for (let start = first; start >= Math.max(first - MAX_SHARED_WORDS, 0); start--)
    for (let end = last + 1; end <= Math.min(last + MAX_SHARED_WORDS, ours.length); end++) {
      const [run, moved] = [ours, theirs].map((words) => `${words.slice(start, end).join(' ')} `)
      if (run.length === moved.length && (run + run).includes(moved)) return true
    }
  return false
}

/** With the same lines on both screens, an item may still stand in another list, as a card in another column. */
function movedItems(...outcomes: [PageOutcome, PageOutcome]): EndDifference {
  const [patient, hurried] = outcomes.map(({ snapshot }) => {
    const [frame, items]: string[][] = [[], []]
    let listIndent = Infinity
    for (const line of snapshot.split('\n')) {
      const indent = line.search(/\S/)
      if (indent > listIndent) {
        items.push(`${lineOf(line)} (in the list at line ${frame.length})`)
      } else {
        frame.push(lineOf(line))
        listIndent = LIST.test(line.trim()) ? indent : Infinity
      }
    }
    return { frame: frame.join('\n'), items }
  })
  if (patient.frame !== hurried.frame) return { missing: [], extra: [] }
  return { missing: without(patient.items, hurried.items), extra: without(hurried.items, patient.items) }
}

/** Saves of one record may be merged or left out, as long as they leave the same record. */
export function writeDifference(
  patient: PageOutcome,
  hurried: PageOutcome,
  noise: Noise,
): EndDifference<AskedRequest> {
  const [before, after] = [patient, hurried].map(({ writes }) =>
    groupBy(writes, ({ request }) => targetOf(request)),
  )
  const difference: EndDifference<AskedRequest> = { missing: [], extra: [] }
  for (const target of new Set([...before.keys(), ...after.keys()])) {
    const [ours, theirs] = [before.get(target) ?? [], after.get(target) ?? []]
    const [lastOurs, lastTheirs] = [ours.at(-1), theirs.at(-1)]
    if (noise.targets.has(target) || leaveSameRecord(ours, theirs)) continue
    const missing = ours.filter(({ key }) => !theirs.some((write) => write.key === key))
    const extra = theirs.filter(({ key }) => !ours.some((write) => write.key === key))
    const isOverwritten = lastTheirs && lastTheirs.request.method !== 'POST' && isEmpty({ missing, extra })
    difference.missing.push(...(isOverwritten && lastOurs ? [lastOurs] : missing))
    difference.extra.push(...(isOverwritten ? [lastTheirs] : extra))
  }
  if (difference.extra.length > 0) return difference
  return { extra: [], missing: difference.missing.filter((one) => !isTakenOver(one, hurried.writes)) }
}

/** Save calls off a pending autosave: a later step sends all the same values in another kind of request. */
function isTakenOver({ request, step }: AskedRequest, writes: readonly AskedRequest[]): boolean {
  const values = [...fieldsOf(request)].filter(([name]) => name.startsWith('.')).map(([, value]) => value)
  return writes.some((later) => {
    const carried = new Set(fieldsOf(later.request).values())
    const isOtherKind = typeOf(later.request) !== typeOf(request)
    return (
      later.step > step && isOtherKind && values.length > 0 && values.every((value) => carried.has(value))
    )
  })
}

function leaveSameRecord(patient: readonly AskedRequest[], hurried: readonly AskedRequest[]): boolean {
  const last = hurried.at(-1)
  if (!last || !patient.every(({ exchange }) => !exchange || isSave(exchange))) return false
  if (last.request.method === 'PUT' && last.key === patient.at(-1)?.key) return true
  const fieldsIn = (saves: readonly AskedRequest[]): [string, string][] =>
    saves.flatMap(({ request }) => [...fieldsOf(request)])
  const [ours, theirs] = [new Map(fieldsIn(patient)), new Map(fieldsIn(hurried))]
  // A save that stands for several carries the version or serial number of the first of them.
  const isMerged = hurried.length < patient.length && !patient.some(({ key }) => key === last.key)
  const isEarlierSerial = (name: string, value = ''): boolean =>
    isMerged &&
    /^\S*\d\S*$/.test(value) &&
    fieldsIn(patient).some((field) => field[0] === name && field[1] === value)
  return [...ours.keys(), ...theirs.keys()].every(
    (name) => ours.get(name) === theirs.get(name) || isEarlierSerial(name, theirs.get(name)),
  )
}

export const writeText = ({ request }: AskedRequest): string => `${labelOf(request)} ${request.body}`.trim()

export function newErrors(patient: PageOutcome, hurried: PageOutcome): Error[] {
  const keyOf = ({ message }: Error): string => message.replace(/\S*\d\S*/g, '')
  return hurried.errors.filter((error) => !patient.errors.some((known) => keyOf(known) === keyOf(error)))
}

/** The replies that may be wrong in one run and not in the other, so that they could explain a difference. */
export function doubtsBetween(
  patient: PageOutcome,
  hurried: PageOutcome,
  counts: (doubt: DoubtfulReply) => boolean = () => true,
): string[] {
  const only = (one: PageOutcome, other: PageOutcome): DoubtfulReply[] =>
    [...one.doubts]
      .filter(([key, { reply }]) => other.doubts.get(key)?.reply !== reply)
      .map(([, doubt]) => doubt)
  return [
    ...new Set(
      [...only(patient, hurried), ...only(hurried, patient)].filter(counts).map(({ label }) => label),
    ),
  ]
}

export function noiseBetween(one: PageOutcome, other: PageOutcome): Noise {
  const [ours, theirs] = [one, other].map((outcome) => [...linesOf(outcome), ...outcome.notices])
  const [missing, extra] = [without(ours, theirs), without(theirs, ours)]
  const roleOf = (line: string): string => line.split(/[ :]/)[0]
  const lines = missing.map((line) => {
    const twin = extra.findIndex((candidate) => roleOf(candidate) === roleOf(line))
    return patternOf(line, twin < 0 ? line : extra.splice(twin, 1)[0])
  })
  const writes = writeDifference(one, other, { lines: [], targets: new Set() })
  return {
    lines: [...lines, ...extra.map((line) => patternOf(line, line))],
    targets: new Set([...writes.missing, ...writes.extra].map(({ request }) => targetOf(request))),
  }
}

/** Keeps the words that two versions of a line share. */
function patternOf(line: string, other: string): RegExp {
  const [ours, theirs] = [line, other].map((text) => text.split(' '))
  const escaped = ours.map((word) => word.replace(/[^\w\s]/g, (sign) => (sign < '\x7f' ? `\\${sign}` : sign)))
  if (ours.length === theirs.length)
    return new RegExp(
      `^${escaped.map((word, index) => (ours[index] === theirs[index] ? word : '\\S+')).join(' ')}$`,
    )
  const start = ours.findIndex((word, index) => word !== theirs[index])
  const end = ours.findLastIndex((word, index) => word !== theirs.at(index - ours.length)) + 1
  const cut = start < 0 ? ours.length : start
  return new RegExp(`^${escaped.slice(0, cut).join(' ')}.*${escaped.slice(Math.max(cut, end)).join(' ')}$`)
}
