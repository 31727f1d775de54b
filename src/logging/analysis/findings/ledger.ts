import type { EpochMilliseconds, Milliseconds } from '../../../model/clock'
import type { EventTable, Position } from '../../recording/event-table'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { Picker } from '../../segment/picker'
import { entryOf } from '../shared/statistics'
import { traitsOf } from './contents'
import type { Fault } from './fault'
import type { Inspectors } from './rule'
import { RULES } from './rules'
import { SceneRows, Stretch } from './stretch'

const SIZES = { row: 512, write: 2_048, root: 512 }
/** A new event can change the verdict on what ended this long before it. */
const AFTERMATH: Milliseconds = 1_000
const ROOT_ID = new Picker(['rootId'])

const ledgers = new WeakMap<RecordingData, Ledger>()

/** Brought up to date with the recording, but not yet checked. */
export function ledgerOf(data: RecordingData): Ledger {
  let ledger = ledgers.get(data)
  if (!ledger?.isValid()) ledgers.set(data, (ledger = new Ledger(data)))
  ledger.catchUp()
  return ledger
}

/** Keeps what the checks found in each stretch of a recording, and checks again only where events came. */
export class Ledger {
  readonly stretches: Record<Stretch['of'], Stretch[]> = { row: [], write: [], root: [] }
  /** The stretches still to check, the latest last. */
  private due: Stretch[] = []
  private seen: Position = 0
  private scenes = new SceneRows([], [])
  private inspectors = new Map<readonly InstructionRow[], Inspectors[]>()
  private current: Stretch | undefined
  private readonly table: EventTable
  private readonly circumstances: string

  constructor(private readonly data: RecordingData) {
    this.table = data.table
    this.circumstances = circumstancesOf(data)
  }

  isValid(): boolean {
    return this.table === this.data.table && this.circumstances === circumstancesOf(this.data)
  }

  get all(): Stretch[] {
    return Object.values(this.stretches).flat()
  }

  /** The share of the recording that is still to check. */
  get pending(): number {
    const size = (stretches: Stretch[]): number => stretches.reduce((sum, { from, to }) => sum + to - from, 0)
    return this.due.length && size(this.due) / size(this.all)
  }

  catchUp(): void {
    const { rows, app, table } = this.data
    const since = this.seen === 0 ? Infinity : this.noteNewEvents() - AFTERMATH
    this.seen = table.length
    this.extend('row', rows.length)
    this.extend('write', app.writes.length)
    this.extend('root', app.roots.length)
    for (const stretch of this.all) {
      if (stretch.isUndecided || stretch.reach >= since) stretch.isChecked = false
      if (stretch.start === Infinity) this.measure(stretch)
    }
    this.due = this.all.filter(({ isChecked }) => !isChecked).sort((a, b) => a.reach - b.reach)
    this.scenes = new SceneRows(rows, this.stretches.row)
    this.inspectors.clear()
  }

  /** Checks the latest stretch that is due, of one sort if that is given. False if there was none. */
  checkNext(of?: Stretch['of']): boolean {
    const place = this.due.findLastIndex((stretch) => (of ?? stretch.of) === stretch.of)
    if (place < 0) return false
    const [stretch] = this.due.splice(place, 1)
    const { rows, app } = this.data
    const items = { row: rows, write: app.writes, root: app.roots }[stretch.of].slice(
      stretch.from,
      stretch.to,
    )
    const own = stretch.of === 'row' ? (items as InstructionRow[]) : []
    const around = own.length > 0 ? this.scenes.around(stretch) : own
    stretch.isUndecided = false
    this.current = stretch
    // Only a shared scene is asked for again, and then at once.
    if (!this.inspectors.has(around)) this.inspectors.clear()
    const inspectors = entryOf(this.inspectors, around, () => this.inspectorsFor(around))
    stretch.faults = inspectors.map((all) => faultsAmong(items, all[stretch.of]))
    stretch.suspects = RULES.map(({ overall }) => (overall ? own.filter(overall.isSuspect) : []))
    stretch.traits = traitsOf(own)
    stretch.isChecked = true
    this.current = undefined
    if (this.due.length === 0) this.inspectors.clear()
    return true
  }

  /** By rule. */
  faultsOfUnfinished(): Fault[][] {
    const unfinished = this.stretches.row
      .flatMap((stretch) => stretch.unfinished)
      .filter(({ end }) => end === null)
    if (unfinished.length === 0) return RULES.map(() => [])
    return this.inspectorsFor(this.scenes.aroundUnfinished()).map((all) =>
      faultsAmong(unfinished, all.unfinished),
    )
  }

  private inspectorsFor(rows: readonly InstructionRow[]): Inspectors[] {
    const later = (): undefined => void (this.current && (this.current.isUndecided = true))
    return RULES.map((rule) => rule.inspect?.({ data: this.data, rows, later }) ?? {})
  }

  /** Outdates the stretches of the rows and roots that got events. Returns the earliest time that changed. */
  private noteNewEvents(): EpochMilliseconds {
    const { data } = this
    const { table, app } = data
    const rows = new Set<InstructionRow>()
    const outdate = (of: Stretch['of'], index = NaN): void =>
      outdated(this.stretches[of][Math.floor(index / SIZES[of])])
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
      const stretch = this.stretches.row[Math.floor(row.index / SIZES.row)] as Stretch | undefined
      // How it ended matters to all that ran beside it.
      if (row.end !== null && stretch && stretch.unfinished.length > 0)
        earliest = Math.min(earliest, row.start)
      outdated(stretch)
      outdate('root', app.root(row.rootId)?.index)
    }
    return earliest
  }

  private extend(of: Stretch['of'], length: number): void {
    const stretches = this.stretches[of]
    const last = stretches.at(-1)
    if (last && last.to < Math.min(length, last.from + SIZES[of])) {
      last.to = Math.min(length, last.from + SIZES[of])
      outdated(last)
    }
    for (let from = last?.to ?? 0; from < length; from += SIZES[of])
      stretches.push(new Stretch(of, from, Math.min(length, from + SIZES[of])))
  }

  private measure(stretch: Stretch): void {
    const { rows, app } = this.data
    const { of, from, to } = stretch
    if (of === 'row') return measureRows(stretch, rows)
    // Writes and roots need no scene, and arrive so nearly in order that the last one stands for all.
    const timeAt = (index: number): number =>
      of === 'write' ? app.writes[index].time : app.roots[index].start
    stretch.start = timeAt(from)
    stretch.reach = Math.max(stretch.start, timeAt(to - 1))
  }
}

function measureRows(stretch: Stretch, rows: readonly InstructionRow[]): void {
  const unfinished: InstructionRow[] = []
  let [start, reach] = [Infinity, -Infinity]
  for (let index = stretch.from; index < stretch.to; index++) {
    const row = rows[index]
    if (row.end === null) unfinished.push(row)
    start = Math.min(start, row.start)
    reach = Math.max(reach, row.end ?? row.start)
  }
  Object.assign(stretch, { start, reach, unfinished })
}

function outdated(stretch: Stretch | undefined): void {
  if (stretch) Object.assign(stretch, { isChecked: false, start: Infinity })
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
