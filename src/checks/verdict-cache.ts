import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { EventTable, Position } from '../recording/event-table'
import type { RecordingData } from '../recording/recording-data'
import type { InstructionRow } from '../recording/row'
import { Picker } from '../recording/segment/picker'
import { entryOf } from '../model/collections'
import { traitsOf } from './contents'
import type { Fault } from './fault'
import type { Inspectors } from './rule'
import { RULES } from './rules'
import { SceneRows, Block } from './block'

const SIZES = { row: 512, root: 512 }
/** A new event can change the verdict on what ended this long before it. */
const AFTERMATH: Milliseconds = 1_000
const ROOT_ID = new Picker(['rootId'])

const caches = new WeakMap<RecordingData, VerdictCache>()

export function verdictCacheOf(data: RecordingData): VerdictCache {
  let cache = caches.get(data)
  if (!cache?.isValid()) caches.set(data, (cache = new VerdictCache(data)))
  cache.catchUp()
  return cache
}

/** Keeps what the checks found in each block of a recording, and checks again only where events came. */
export class VerdictCache {
  readonly blocks: Record<Block['of'], Block[]> = { row: [], root: [] }
  private due: Block[] = []
  private seen: Position = 0
  private scenes = new SceneRows([], [])
  private inspectors = new Map<readonly InstructionRow[], Inspectors[]>()
  private current: Block | undefined
  private readonly table: EventTable
  private readonly circumstances: string

  constructor(private readonly data: RecordingData) {
    this.table = data.table
    this.circumstances = circumstancesOf(data)
  }

  isValid(): boolean {
    return this.table === this.data.table && this.circumstances === circumstancesOf(this.data)
  }

  get all(): Block[] {
    return Object.values(this.blocks).flat()
  }

  get pending(): number {
    const size = (blocks: Block[]): number => blocks.reduce((sum, { from, to }) => sum + to - from, 0)
    return this.due.length && size(this.due) / size(this.all)
  }

  catchUp(): void {
    const { rows, app, table } = this.data
    const since = this.seen === 0 ? Infinity : this.noteNewEvents() - AFTERMATH
    this.seen = table.length
    this.extend('row', rows.length)
    this.extend('root', app.roots.length)
    for (const block of this.all) {
      if (block.isUndecided || block.reach >= since) block.isChecked = false
      if (block.start === Infinity) this.measure(block)
    }
    this.due = this.all.filter(({ isChecked }) => !isChecked).sort((a, b) => a.reach - b.reach)
    this.scenes = new SceneRows(rows, this.blocks.row)
    this.inspectors.clear()
  }

  /** Checks the latest block that is due, of one sort if that is given. False if there was none. */
  checkNext(of?: Block['of']): boolean {
    const place = this.due.findLastIndex((block) => (of ?? block.of) === block.of)
    if (place < 0) return false
    const [block] = this.due.splice(place, 1)
    const { rows, app } = this.data
    const items = { row: rows, root: app.roots }[block.of].slice(block.from, block.to)
    const own = block.of === 'row' ? (items as InstructionRow[]) : []
    const around = own.length > 0 ? this.scenes.around(block) : own
    block.isUndecided = false
    this.current = block
    // Only a shared scene is asked for again, and that happens at once, so no older one is kept.
    if (!this.inspectors.has(around)) this.inspectors.clear()
    const inspectors = entryOf(this.inspectors, around, () => this.inspectorsFor(around))
    block.faults = inspectors.map((all) => faultsAmong(items, all[block.of]))
    block.suspects = RULES.map(({ overall }) => (overall ? own.filter(overall.isSuspect) : []))
    block.traits = traitsOf(own)
    block.isChecked = true
    this.current = undefined
    if (this.due.length === 0) this.inspectors.clear()
    return true
  }

  faultsOfUnfinished(): Fault[][] {
    const unfinished = this.blocks.row.flatMap((block) => block.unfinished).filter(({ end }) => end === null)
    if (unfinished.length === 0) return RULES.map(() => [])
    return this.inspectorsFor(this.scenes.aroundUnfinished()).map((all) =>
      faultsAmong(unfinished, all.unfinished),
    )
  }

  private inspectorsFor(rows: readonly InstructionRow[]): Inspectors[] {
    const later = (): undefined => void (this.current && (this.current.isUndecided = true))
    return RULES.map((rule) => rule.inspect?.({ data: this.data, rows, later }) ?? {})
  }

  /** Outdates the blocks of the rows and roots that got events. Returns the earliest time that changed. */
  private noteNewEvents(): EpochMilliseconds {
    const { data } = this
    const { table, app } = data
    const rows = new Set<InstructionRow>()
    const outdate = (of: Block['of'], index = NaN): void =>
      outdated(this.blocks[of][Math.floor(index / SIZES[of])])
    let earliest = Infinity
    for (let position = this.seen; position < table.length; position++) {
      const row = data.rowAt(position)
      if (row) rows.add(row)
      const event = data.cursorAt(position)
      earliest = Math.min(earliest, event.time)
      if (event.type !== 'network.phase')
        outdate('root', app.root(event.payload(ROOT_ID)[0] as string)?.index)
    }
    for (const row of rows) {
      const block = this.blocks.row[Math.floor(row.index / SIZES.row)] as Block | undefined
      // The way that it ended can change the verdict on everything that ran beside it.
      if (row.end !== null && block && block.unfinished.length > 0) earliest = Math.min(earliest, row.start)
      outdated(block)
      outdate('root', app.root(row.rootId)?.index)
    }
    return earliest
  }

  private extend(of: Block['of'], length: number): void {
    const blocks = this.blocks[of]
    const last = blocks.at(-1)
    if (last && last.to < Math.min(length, last.from + SIZES[of])) {
      last.to = Math.min(length, last.from + SIZES[of])
      outdated(last)
    }
    for (let from = last?.to ?? 0; from < length; from += SIZES[of])
      blocks.push(new Block(of, from, Math.min(length, from + SIZES[of])))
  }

  private measure(block: Block): void {
    const { rows, app } = this.data
    const { of, from, to } = block
    if (of === 'row') return measureRows(block, rows)
    // Roots need no scene. A change on screen or a write may follow long after its root began.
    block.start = app.roots[from].start
    block.reach = Math.max(...app.roots.slice(from, to).map(({ lastActive }) => lastActive))
  }
}

function measureRows(block: Block, rows: readonly InstructionRow[]): void {
  const unfinished: InstructionRow[] = []
  let [start, reach] = [Infinity, -Infinity]
  for (let index = block.from; index < block.to; index++) {
    const row = rows[index]
    if (row.end === null) unfinished.push(row)
    start = Math.min(start, row.start)
    reach = Math.max(reach, row.end ?? row.start)
  }
  Object.assign(block, { start, reach, unfinished })
}

function outdated(block: Block | undefined): void {
  if (block) Object.assign(block, { isChecked: false, start: Infinity })
}

/** What any verdict may rest on, beside the events. Eviction also moves every row. */
function circumstancesOf({ state: { evicted, dropped, marks, live, closed } }: RecordingData): string {
  return [evicted, dropped > 0, marks.length, live, closed].join()
}

function faultsAmong(
  items: readonly unknown[],
  inspect?: (item: never) => Fault | Fault[] | undefined,
): Fault[] {
  const found: (Fault | Fault[])[] = []
  if (inspect) {
    for (const item of items) {
      const verdict = inspect(item as never)
      if (verdict) found.push(verdict)
    }
  }
  return found.flat()
}
