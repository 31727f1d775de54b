import type { Milliseconds } from '../../model/clock'
import { errorRateOf } from '../../recording/provoked-failure'
import type { RecordingData } from '../../recording/recording-data'
import { hasLatency, type InstructionRow, isWhole } from '../../recording/row'
import { contains, type Scope, type TimeRange } from '../../recording/scope'
import { extentOf } from './activity'
import { utilisationIn } from '../shared/throughput'
import { bucketOf, type TimeBuckets } from '../shared/time-buckets'

const RECENT: Milliseconds = 5_000
const HISTORY: Milliseconds = 60_000
const HISTORY_POINTS = 30

export interface VitalFigures {
  perSecond: number | null
  latency: Milliseconds | null
  errorRate: number | null
  utilisation: number | null
}

export interface Vitals extends VitalFigures {
  /** What the figures are taken over: the last seconds of a busy live recording, else all of the scope. */
  over: 'recent' | 'range' | 'recording'
  window: TimeRange
  history: VitalFigures[]
}

function figuresIn(data: RecordingData, rows: readonly InstructionRow[], window: TimeRange): VitalFigures {
  const ended = rows.filter((row) => isWhole(row) && contains(window, row.end))
  const measured = ended.filter(hasLatency)
  const share = (total: number): number | null => (measured.length > 0 ? total / measured.length : null)
  const length = window.end - window.start
  return {
    perSecond: length > 0 ? (ended.length * 1000) / length : null,
    latency: share(measured.reduce((sum, row) => sum + (row.end - row.start), 0)),
    errorRate: errorRateOf(data, measured),
    utilisation: utilisationIn(data, window, rows),
  }
}

function historyOver(
  data: RecordingData,
  rows: readonly InstructionRow[],
  buckets: TimeBuckets,
): VitalFigures[] {
  const { start, step, count } = buckets
  const underWay = Array.from({ length: count }, (): InstructionRow[] => [])
  for (const row of rows) {
    const last = bucketOf(buckets, data.endOf(row))
    for (let bucket = bucketOf(buckets, row.start); bucket <= last; bucket++) underWay[bucket].push(row)
  }
  return underWay.map((group, index) =>
    figuresIn(data, group, { start: start + index * step, end: start + (index + 1) * step }),
  )
}

/** Whole buckets only, on round instants, so that the line moves on without changing shape. */
function recentBuckets(data: RecordingData): TimeBuckets {
  const { start, end } = data.window(HISTORY)
  const step = end - start < HISTORY / 2 ? 1000 : HISTORY / HISTORY_POINTS
  const first = Math.ceil(start / step)
  return { start: first * step, step, count: Math.max(1, Math.floor(end / step) - first) }
}

export function vitalsOf(data: RecordingData, { range }: Scope): Vitals | null {
  const extent = extentOf(data)
  if (!extent) return null
  // Writes and reloads are events too, but give no figure.
  const latest = data.app.roots.length > 0 ? data.rows.findLast(({ end }) => end !== null)?.end : extent.end
  const isBusy = data.state.live && Math.abs(data.now() - (latest ?? -Infinity)) < RECENT
  const over = range ? 'range' : isBusy ? 'recent' : 'recording'
  const window = range ?? (isBusy ? data.window(RECENT) : extent)
  const step = (window.end - window.start) / HISTORY_POINTS || 1
  const buckets =
    over === 'recent' ? recentBuckets(data) : { start: window.start, step, count: HISTORY_POINTS }
  const rows = data.rowsIn({ range: over === 'recent' ? data.window(HISTORY) : range })
  const figures = figuresIn(data, over === 'recent' ? rows : data.rows, window)
  // A stretch with no instruction tells no slot count, but where the count is known it was idle.
  const idle = figures.utilisation === null ? null : 0
  const history = historyOver(data, rows, buckets).map((point) => ({
    ...point,
    utilisation: point.utilisation ?? idle,
  }))
  return { ...figures, over, window, history }
}
