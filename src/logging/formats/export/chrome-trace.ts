import type { EpochMilliseconds } from '../../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import { type InstructionRow, stageBoundaries } from '../../recording/row'
import type { Output } from './output'
import type { Selected } from './selected'
import { type SpanNode, spanTreeOf } from './span-tree'
import { type Microseconds, type Place, Tracks } from './trace-tracks'
import { isoTime } from './units'

const CATEGORY = 'frontcpu'

/** The Trace Event Format, which Perfetto, Chrome's Performance panel and speedscope open. */
export async function writeChromeTrace(selected: Selected, output: Output): Promise<void> {
  const { data } = selected
  const rows = selected.rows()
  // Viewers multiply times up to nanoseconds, which from 1970 would lose the microseconds.
  const origin = Math.floor(data.table.bounds?.start ?? 0) - 1
  const metadata = { source: 'FrontCPU DevTools', startTime: isoTime(origin) }
  output.write(`{"displayTimeUnit":"ms","metadata":${JSON.stringify(metadata)},"traceEvents":[`)
  const trace = new TraceWriter(data, origin, (event) => output.element(JSON.stringify(event)))
  for (const row of rows) trace.place(row)
  await output.each(rows, (row) => trace.draw(row))
  output.write('\n]}\n')
}

class TraceWriter {
  private readonly instructions: Tracks
  private readonly network: Tracks
  private readonly places = new Map<InstructionRow, Place>()
  private flows = 0

  constructor(
    private readonly data: RecordingData,
    private readonly origin: EpochMilliseconds,
    private readonly emit: (event: object) => void,
  ) {
    this.instructions = new Tracks(1, 'Instructions', emit)
    this.network = new Tracks(2, 'Network', emit)
  }

  /** An arrow may come from an instruction that starts later, so all are placed before any is drawn. */
  place(row: InstructionRow): void {
    const end = Math.max(row.start, this.data.endOf(row))
    this.places.set(row, this.instructions.take(this.micro(row.start), this.micro(end)))
  }

  draw(row: InstructionRow): void {
    const place = this.places.get(row)
    if (!place) return
    this.slice(spanTreeOf(this.data, row), place)
    for (const { blockers, resources } of row.conflicts) {
      for (const id of blockers) this.arrow(this.data.row(id), row, resources)
    }
  }

  private slice(node: SpanNode, { pid, tid, start, end }: Place): void {
    const { kind, name, attributes, error } = node
    const args = Object.fromEntries(
      Object.entries({ ...attributes, error }).filter(([, value]) => value !== null),
    )
    const label = kind === 'request' ? `${name} ${attributes['url.full'] ?? ''}`.trim() : name
    if (kind !== 'stage' || end > start) {
      this.emit({ ph: 'X', cat: CATEGORY, name: label, ts: start, dur: end - start, pid, tid, args })
    }
    let taken = start
    for (const child of node.children) {
      let [from, to] = [this.micro(child.start), this.micro(child.end)]
      // A live instruction may have gone on since it was placed.
      if (child.kind === 'stage') [from, to] = [Math.min(from, end), Math.min(to, end)]
      // Rounding can make neighbours overlap by a microsecond.
      else if (from === taken - 1 && to >= taken) from = taken
      const nests = child.kind !== 'request' && from >= taken && to <= end
      this.slice(child, nests ? { pid, tid, start: from, end: to } : this.network.take(from, to))
      if (nests) taken = to
    }
  }

  /** From where the blocker began to run to where the waiter did: Chrome binds arrows to starts of slices. */
  private arrow(
    blocker: InstructionRow | undefined,
    waiter: InstructionRow,
    resources: readonly string[],
  ): void {
    const [from, to] = [blocker && this.places.get(blocker), this.places.get(waiter)]
    if (!blocker || !from || !to) return
    const runsAt = (row: InstructionRow, { start, end }: Place): Microseconds =>
      Math.max(
        start,
        Math.min(end - 1, this.micro(stageBoundaries(row, this.data.endOf(row))?.[2] ?? row.start)),
      )
    const target = Math.max(runsAt(waiter, to), Math.min(from.start, to.end))
    if (from.start > target) return
    const flow = { cat: CATEGORY, name: 'conflict', id: ++this.flows, args: { resources } }
    this.emit({ ph: 's', ...flow, ts: Math.min(runsAt(blocker, from), target), pid: from.pid, tid: from.tid })
    this.emit({ ph: 'f', bp: 'e', ...flow, ts: target, pid: to.pid, tid: to.tid })
  }

  private micro(time: EpochMilliseconds): Microseconds {
    return Math.round((time - this.origin) * 1000)
  }
}
