import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { RootRow } from '../../recording/app-rows'
import type { Mark, RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { contains, type TimeRange } from '../../recording/scope'
import { spansOf } from '../../recording/spans'
import { type Reach, reachIn } from '../shared/instants'
import { longFramesIn, MAX_TRACED } from '../instruction/activities'
import { type ShownBar, shownBarOf } from '../instruction/shown-bar'
import { type RootRef, rootRefOf } from '../story/refs'
import { holdOf } from '../network/request-time'
import { depthOf, endOfLine, groupedByRoot, isRoot, type Line } from './lines'
import { blockersOf } from '../../recording/conflict-waits'
import { firstIndex, highest } from '../../model/collections'

/** Up to this many rows are worth scrolling through; more are squeezed to fit. */
const MAX_TO_SCROLL = 400
/** Beyond this a browser cannot make an element tall enough. */
const MAX_SCROLLABLE = 500_000
const MAX_SAMPLES = 500
const MAX_LINES = 150
const OVERSCAN = 40
const MAX_MARKS = 100
const MAX_SPANS = 60
const MAX_ARROWS = 4
const TAIL_SPANS: Milliseconds[] = [1, 2, 3, 5, 10, 20, 30, 60, 120, 300].map((seconds) => seconds * 1000)
/** A live axis runs on with the clock while something is in flight, but not for ever. */
const LONGEST_SILENCE: Milliseconds = 300_000

export type RowMode = 'auto' | 'detail' | 'fit'

/** Puts an instruction, or else the first that starts at `time` or later, on a line of the screen. */
export interface RowAnchor {
  id?: string
  time: EpochMilliseconds
  line: number
}

export interface TimelineViewport {
  /** Without one: the latest rows of a live recording, and the whole of any other. */
  range?: TimeRange
  /** The length of the last live window, which is kept while it serves. */
  tail?: Milliseconds
  mode: RowMode
  lines: number
  top: number | RowAnchor | 'end'
  /** What started after this is left out, and counted as new. */
  since?: EpochMilliseconds
  selected?: string
  byRoot?: boolean
}

export interface TimelineRow extends ShownBar {
  /** Set on the row that heads a root's instructions, which also has the instants of its writes. */
  root: RootRef | null
  /** How many ticks of a timer, keystrokes or clicks the row stands for. */
  times?: number
  writes: EpochMilliseconds[]
  depth: number
  index: number
  /** `index` is −1 for one that lies outside the range. */
  blockers: { id: string; type: string; index: number; end: EpochMilliseconds }[]
  phases: (TimeRange & { phase: string })[]
  held: TimeRange[]
}

export interface TimelinePage {
  extent: TimeRange
  range: TimeRange
  tail: Milliseconds
  /** The instructions under way at some time in the range, which are its rows, by start. */
  instructions: number
  /** This counts the instructions and the roots that head them. */
  total: number
  /** All rows share the screen. If there are too many, `rows` has the longest of each run. */
  fit: boolean
  top: number
  rows: TimelineRow[]
  marks: Mark[]
  navigations: RootRef[]
  frames: TimeRange[]
  fresh: number
  selected: ShownBar | null
}

/** One screen of the timeline; null for an empty recording. Its size does not depend on the recording's. */
export function timelinePage(data: RecordingData, viewport: TimelineViewport): TimelinePage | null {
  const extent = axisOf(data)
  if (!extent) return null
  const { mode, since = Infinity } = viewport
  const lines = Math.min(viewport.lines, MAX_LINES)
  const reach = reachIn(data)
  const tail = tailOf(data, extent, viewport)
  const latest = { start: Math.max(extent.start, extent.end - tail), end: extent.end }
  const range = viewport.range ?? (data.state.live ? latest : extent)

  const inRange: InstructionRow[] = []
  let isSorted = true
  let fresh = 0
  for (const row of data.rows) {
    if (row.start > since) fresh++
    if (row.start > Math.min(since, range.end) || (row.end ?? reach(row)) < range.start) continue
    isSorted &&= inRange.length === 0 || inRange[inRange.length - 1].start <= row.start
    inRange.push(row)
  }
  if (!isSorted) inRange.sort((a, b) => a.start - b.start)

  const shownRange = { start: range.start, end: Math.min(since, range.end) }
  const grouped = viewport.byRoot ? groupedByRoot(data, inRange, shownRange) : undefined
  const all: Line[] = grouped?.lines ?? inRange

  const total = all.length
  const fit = total > { auto: MAX_TO_SCROLL, detail: MAX_SCROLLABLE, fit: lines }[mode]
  const top = fit ? 0 : Math.max(0, Math.min(total - lines, topOf(all, viewport)))
  const first = Math.max(0, Math.floor(top) - OVERSCAN)
  const indexes = fit
    ? longestOfEachRun(data, all, reach)
    : all.slice(first, first + lines + 2 * OVERSCAN + 1).map((_, offset) => first + offset)

  function indexOf(row: InstructionRow): number {
    if (viewport.byRoot) return all.indexOf(row)
    for (let index = firstFrom(inRange, row.start); inRange[index]?.start === row.start; index++) {
      if (inRange[index] === row) return index
    }
    return -1
  }
  function rowAt(index: number): TimelineRow {
    const row = all[index]
    if (isRoot(row)) return headingOf(data, grouped?.runs.get(row) ?? [row], index, reach)
    const end = reach(row)
    const blockers = blockersOf(row)
      .slice(-MAX_ARROWS)
      .flatMap((id) => data.row(id) ?? [])
    const isTraced = !fit && row.requests.length > 0 && row.requests.length <= MAX_TRACED
    const spans = !isTraced ? [] : [...spansOf(data, row).values()].flat()
    return {
      ...shownBarOf(data, row, end),
      root: null,
      writes: [],
      depth: viewport.byRoot ? depthOf(data, row) : 0,
      held: (isTraced ? row.requests : []).flatMap((request) => holdOf(request, end) ?? []),
      index,
      blockers: blockers.map((other) => ({
        id: other.id,
        type: other.type,
        index: indexOf(other),
        end: reach(other),
      })),
      phases: spans
        .map((span) => ({ phase: span.phase, start: span.start, end: Math.min(end, span.end ?? end) }))
        .filter((span) => span.start <= range.end && span.end >= range.start && span.end > span.start)
        .slice(0, MAX_SPANS),
    }
  }

  const selected = viewport.selected === undefined ? undefined : data.row(viewport.selected)
  return {
    extent,
    range,
    tail,
    instructions: inRange.length,
    total,
    fit,
    top,
    rows: indexes.map(rowAt),
    marks: data.state.marks.filter(({ time }) => contains(range, time)).slice(-MAX_MARKS),
    navigations: data.app.roots
      .filter(({ kind, start }) => kind === 'navigation' && contains(range, start))
      .slice(-MAX_MARKS)
      .map(rootRefOf),
    frames: highest(longFramesIn(data, range), MAX_MARKS, ({ start, end }) => end - start).map(
      ({ start, end }) => ({ start, end }),
    ),
    fresh,
    selected: selected ? shownBarOf(data, selected, reach(selected)) : null,
  }
}

/** `roots` is one root, or all of a run that shares its line. */
function headingOf(data: RecordingData, roots: RootRow[], index: number, reach: Reach): TimelineRow {
  const [root] = roots
  const end = endOfLine(data, roots[roots.length - 1], reach)
  const { id, start, target } = root
  const writes = roots.flatMap((each) => each.writes)
  const stride = Math.ceil(writes.length / MAX_SPANS)
  const isOpen = root.instructions.some(({ end }) => end === null)
  return {
    ...{ id, type: target, name: target, kind: null, start, end, index, depth: 0 },
    ...{ partial: root.kind === null, bounds: null, rolledBackAt: null, blockers: [], phases: [], held: [] },
    status: isOpen ? 'in-flight' : 'committed',
    root: rootRefOf(root),
    times: roots.length,
    writes: writes.filter((_, at) => at % stride === 0).map(({ time }) => time),
  }
}

function axisOf(data: RecordingData): TimeRange | null {
  const { bounds } = data.table
  if (!bounds) return null
  const now = data.now()
  const runsOn =
    now > bounds.end &&
    now - bounds.end < LONGEST_SILENCE &&
    data.rows.findLast((row) => data.isInFlight(row))
  return { start: bounds.start, end: runsOn ? now : bounds.end }
}

/** A round length of time that holds about a screenful of the latest rows. */
function tailOf({ rows }: RecordingData, extent: TimeRange, { lines, tail }: TimelineViewport): Milliseconds {
  const wanted = extent.end - (rows.at(-lines)?.start ?? extent.start)
  const round = TAIL_SPANS.find((span) => span >= wanted) ?? TAIL_SPANS[TAIL_SPANS.length - 1]
  return tail !== undefined && wanted < tail * 1.5 && wanted > tail / 3 ? tail : round
}

function topOf(rows: readonly Line[], { top, byRoot }: TimelineViewport): number {
  if (typeof top === 'number') return top
  if (top === 'end') return rows.length
  const index = top.id === undefined ? -1 : rows.findIndex(({ id }) => id === top.id)
  if (index >= 0) return index - top.line
  // When rows are grouped by root, only the headings are in order of start.
  const next = byRoot
    ? rows.findIndex((row) => isRoot(row) && row.start >= top.time)
    : firstFrom(rows, top.time)
  return (next < 0 ? rows.length : next) - top.line
}

function firstFrom(rows: readonly Line[], time: EpochMilliseconds): number {
  return firstIndex(rows, ({ start }) => start >= time)
}

/** Sampling by length keeps the outliers, which are what one zooms out to find. */
function longestOfEachRun(data: RecordingData, rows: readonly Line[], reach: Reach): number[] {
  const run = Math.ceil(rows.length / MAX_SAMPLES)
  const lengthAt = (index: number): Milliseconds => endOfLine(data, rows[index], reach) - rows[index].start
  const indexes: number[] = []
  for (let first = 0; first < rows.length; first += run) {
    let [longest, most] = [first, -Infinity]
    for (let index = first; index < Math.min(rows.length, first + run); index++) {
      const length = lengthAt(index)
      if (length > most) [longest, most] = [index, length]
    }
    indexes.push(longest)
  }
  return indexes
}
