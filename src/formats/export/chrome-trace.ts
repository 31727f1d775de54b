import type { EpochMilliseconds } from '../../model/clock'
import { reachOf } from '../../analysis/network/request-time'
import type { LongFrame, RootRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { type InstructionRow, stageBoundaries } from '../../recording/row'
import type { Attributes } from './app-events'
import type { Output } from './output'
import type { Selected } from './selected'
import { rootSpanOf, type SpanNode, spanTreeOf } from './span-tree'
import { type Microseconds, type TrackSlot, Tracks } from './trace-tracks'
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
  for (const root of selected.roots()) trace.drawRoot(root)
  for (const frame of selected.byTime(data.app.frames)) trace.drawFrame(frame)
  await output.each(rows, (row) => trace.draw(row))
  output.write('\n]}\n')
}

type FlowEnd = TrackSlot & { at: Microseconds }

function argsOf(attributes: Attributes): Attributes {
  return Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== null))
}

class TraceWriter {
  private readonly instructions: Tracks
  private readonly network: Tracks
  private readonly roots: Tracks
  private readonly frames: Tracks
  private readonly places = new Map<InstructionRow, TrackSlot>()
  /** Where the last child that lies inside each parent ends. */
  private readonly filled = new Map<InstructionRow, Microseconds>()
  private flows = 0

  constructor(
    private readonly data: RecordingData,
    private readonly origin: EpochMilliseconds,
    private readonly emit: (event: object) => void,
  ) {
    this.instructions = new Tracks(1, 'Instructions', emit)
    this.network = new Tracks(2, 'Network', emit)
    this.roots = new Tracks(3, 'Roots', emit)
    this.frames = new Tracks(4, 'Long frames', emit)
  }

  /** An arrow may come from an instruction that starts later, so all are placed before any is drawn. */
  place(row: InstructionRow): void {
    const [start, end] = [this.micro(row.start), this.micro(Math.max(row.start, reachOf(this.data, row)))]
    const parent = this.parentOf(row)
    const around = parent && this.places.get(parent)
    // A pipeline's stages already fill its track, and siblings that overlap cannot share one.
    const hasRoom = around && (parent.kind ?? 'dispatch') !== 'dispatch'
    if (hasRoom && start >= (this.filled.get(parent) ?? around.start) && end <= around.end) {
      this.places.set(row, { ...around, start, end })
      this.filled.set(parent, end)
    } else this.places.set(row, this.instructions.take(start, end))
  }

  draw(row: InstructionRow): void {
    const place = this.places.get(row)
    if (!place) return
    this.slice(spanTreeOf(this.data, row), place)
    for (const { blockers, resources } of row.conflicts) {
      for (const id of blockers) this.arrow(this.data.row(id), row, resources)
    }
    const parent = this.parentOf(row)
    const from = parent && this.places.get(parent)
    if (from && from.tid !== place.tid && from.start <= place.start)
      this.flow('child', {}, { ...from, at: from.start }, { ...place, at: place.start })
  }

  drawRoot(root: RootRow): void {
    const node = rootSpanOf(this.data, root)
    this.slice(node, this.roots.take(this.micro(node.start), this.micro(node.end)))
  }

  drawFrame({ start, duration, scripts }: LongFrame): void {
    const {
      pid,
      tid,
      start: ts,
      end,
    } = this.frames.take(this.micro(start), this.micro(start + Math.max(0, duration)))
    this.emit({ ph: 'X', cat: CATEGORY, name: 'Long frame', ts, dur: end - ts, pid, tid, args: { scripts } })
  }

  private parentOf({ parentId }: InstructionRow): InstructionRow | undefined {
    return parentId === null ? undefined : this.data.row(parentId)
  }

  private slice(node: SpanNode, { pid, tid, start, end }: TrackSlot): void {
    const { kind, name, attributes, error } = node
    const args = argsOf({ ...attributes, error })
    const label = kind === 'request' ? `${name} ${attributes['url.full'] ?? ''}`.trim() : name
    // speedscope takes a slice of no length for the parent of the one that follows it.
    if (end > start || (kind !== 'stage' && kind !== 'phase')) {
      this.emit({ ph: 'X', cat: CATEGORY, name: label, ts: start, dur: end - start, pid, tid, args })
    }
    for (const event of node.events ?? []) {
      const place = event.attributes['frontcpu.place']
      const instant = { name: place ? `${event.name} ${place}` : event.name, ts: this.micro(event.time) }
      this.emit({ ph: 'I', s: 't', cat: CATEGORY, ...instant, pid, tid, args: argsOf(event.attributes) })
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
    const runsAt = (row: InstructionRow, { start, end }: TrackSlot): Microseconds =>
      Math.max(
        start,
        Math.min(end - 1, this.micro(stageBoundaries(row, this.data.endOf(row))?.[2] ?? row.start)),
      )
    const target = Math.max(runsAt(waiter, to), Math.min(from.start, to.end))
    if (from.start > target) return
    const source = Math.min(runsAt(blocker, from), target)
    this.flow('conflict', { resources }, { ...from, at: source }, { ...to, at: target })
  }

  private flow(name: string, args: object, from: FlowEnd, to: FlowEnd): void {
    const flow = { cat: CATEGORY, name, id: ++this.flows, args }
    this.emit({ ph: 's', ...flow, ts: from.at, pid: from.pid, tid: from.tid })
    this.emit({ ph: 'f', bp: 'e', ...flow, ts: to.at, pid: to.pid, tid: to.tid })
  }

  private micro(time: EpochMilliseconds): Microseconds {
    return Math.round((time - this.origin) * 1000)
  }
}
