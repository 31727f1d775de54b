import type { EpochMilliseconds } from '../../model/clock'
import type { PlaceRow, WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { Scope } from '../../recording/scope'
import { valueTree, type ValueNode } from '../instruction/value-tree'
import { firstIndex, groupBy } from '../../model/collections'
import { type WriteLine, writeLineOf } from '../story/refs'
import { type Paging, rankedPage } from '../shared/ranked-page'

type PagedScope = Scope & Paging

export interface PlaceSummary {
  id: string
  name: string
  component: string | null
  writes: number
  /** How many other instances of the same variable were folded under this, the latest written. */
  others: number
  latest: WriteLine
}

const countUpTo = ({ writes }: PlaceRow, time: EpochMilliseconds): number =>
  firstIndex(writes, (write) => write.time > time)

function boundsIn(place: PlaceRow, { range }: Scope): [first: number, end: number] {
  if (!range) return [0, place.writes.length]
  return [firstIndex(place.writes, ({ time }) => time >= range.start), countUpTo(place, range.end)]
}

interface Written {
  place: PlaceRow
  count: number
  last: WriteRow
}

/** The instances of each variable, the latest written first. Every mount of a component makes its places anew. */
function instancesOf<Item>(items: Item[], writeOf: (item: Item) => WriteRow): Item[][] {
  const groups = groupBy(
    items.toSorted((a, b) => writeOf(b).time - writeOf(a).time),
    (item) => {
      const { source, component, name } = writeOf(item).place
      return `${source} ${component} ${name}`
    },
  )
  return [...groups.values()]
}

/** A variable's instances share one row, unless it is searched for. */
export function placeList(
  data: RecordingData,
  { text = '', offset, limit, ...scope }: PagedScope & { text?: string },
): { total: number; rows: PlaceSummary[] } {
  const wanted = text.trim().toLowerCase()
  const all: Written[] = []
  for (const place of data.app.places.values()) {
    // The screen is watched only now and then, so its places have no history to browse.
    if (place.source === 'screen' || !`${place.component ?? ''} ${place.name}`.toLowerCase().includes(wanted))
      continue
    const [first, end] = boundsIn(place, scope)
    if (end > first) all.push({ place, count: end - first, last: place.writes[end - 1] })
  }
  const groups = wanted ? all.map((one) => [one]) : instancesOf(all, ({ last }) => last)
  return rankedPage(
    groups,
    { offset, limit },
    ([{ last }]) => last.time,
    ([{ place, count, last }, ...others]) => {
      const { id, name, component } = place
      return { id, name, component, writes: count, others: others.length, latest: writeLineOf(data, last) }
    },
  )
}

export interface PlaceHistory {
  place: Pick<PlaceRow, 'id' | 'name' | 'component' | 'source' | 'skipped'> | null
  total: number
  rows: WriteLine[]
}

export function placeHistory(
  data: RecordingData,
  { id, offset, limit, ...scope }: PagedScope & { id: string },
): PlaceHistory {
  const place = data.app.places.get(id)
  if (!place) return { place: null, total: 0, rows: [] }
  const [first, end] = boundsIn(place, scope)
  const page = place.writes.slice(Math.max(first, end - offset - limit), Math.max(first, end - offset))
  return {
    place: { id, name: place.name, component: place.component, source: place.source, skipped: place.skipped },
    total: end - first,
    rows: page.reverse().map((write) => writeLineOf(data, write)),
  }
}

/** One write with its whole values; without `number`, the place's latest. */
export function writeDetail(
  data: RecordingData,
  { id, number = -1 }: { id: string; number?: number },
): { write: WriteLine; values: ValueNode[] } | null {
  const write = data.app.places.get(id)?.writes.at(number)
  if (!write) return null
  const { before, after } = data.valuesOf(write)
  return { write: writeLineOf(data, write), values: [valueTree(before, 'before'), valueTree(after, 'after')] }
}

/** The write whose value each variable held at an instant, in its latest instance. A reload forgets those before it. */
export function standingAt(data: RecordingData, time: EpochMilliseconds): WriteRow[] {
  const loaded =
    data.state.marks.findLast((mark) => mark.kind === 'reload' && mark.time <= time)?.time ?? -Infinity
  const standing: WriteRow[] = []
  for (const place of data.app.places.values()) {
    const write: WriteRow | undefined = place.writes[countUpTo(place, time) - 1]
    if (write && write.time >= loaded && time < place.unmountedAt && place.source !== 'screen')
      standing.push(write)
  }
  return instancesOf(standing, (write) => write).map(([latest]) => latest)
}
