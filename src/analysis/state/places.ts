import type { EpochMilliseconds } from '../../model/clock'
import type { PlaceRow, WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { Scope } from '../../recording/scope'
import { valueTree, type ValueNode } from '../instruction/value-tree'
import { firstIndex, highest } from '../../model/collections'
import { type WriteLine, writeLineOf } from '../story/refs'
import { type Paging } from '../shared/ranked-page'

type PagedScope = Scope & Paging

export interface PlaceSummary {
  id: string
  name: string
  component: string | null
  source: string
  writes: number
  skipped: number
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

/** A reload or a hot update makes each place anew, and the new one then stands for the old. */
function withoutForerunners({ state }: RecordingData, all: Written[]): Written[] {
  const reloads = state.marks.flatMap(({ kind, time }) => (kind === 'reload' ? time : []))
  const changes = [...reloads, state.freshSince ?? -Infinity]
  const labelOf = ({ place }: Written): string => `${place.source} ${place.component} ${place.name}`
  const madeAt = new Map(all.map((one) => [labelOf(one), one.place.writes[0].time]))
  return all.filter(
    (one) => !changes.some((time) => one.last.time < time && time <= (madeAt.get(labelOf(one)) ?? 0)),
  )
}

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
  const written = withoutForerunners(data, all)
  return {
    total: written.length,
    rows: highest(written.reverse(), offset + limit, ({ last }) => last.time)
      .slice(offset)
      .map(({ place: { id, name, component, source, skipped }, count, last }) => ({
        id,
        name,
        component,
        source,
        skipped,
        writes: count,
        latest: writeLineOf(data, last),
      })),
  }
}

export interface PlaceHistory {
  place: Pick<PlaceSummary, 'id' | 'name' | 'component' | 'source' | 'skipped'> | null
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

/** The write whose value each place held at an instant. A reload forgets those before it. */
export function standingAt(data: RecordingData, time: EpochMilliseconds): WriteRow[] {
  const loaded =
    data.state.marks.findLast((mark) => mark.kind === 'reload' && mark.time <= time)?.time ?? -Infinity
  const standing: WriteRow[] = []
  for (const place of data.app.places.values()) {
    const write: WriteRow | undefined = place.writes[countUpTo(place, time) - 1]
    if (write && write.time >= loaded && place.source !== 'screen') standing.push(write)
  }
  return standing
}
