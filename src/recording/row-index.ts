import { detached } from './segment/detached'
import { Part, type Segment } from './segment/segment'
import { AppIndex } from './app-index'
import { EventCursor } from './event-cursor'
import type { EventTable, Position } from './event-table'
import { foldEvent, planOf, REQUEST_FOLDS } from './fold'
import { APP_FOLDS } from './fold-app'
import { inferUpdates } from './optimistic-updates'
import { TimedRows } from './timed-rows'
import { InstructionRow, NONE } from './row'

/** How far back a late event is slotted in; beyond that its row is sorted and folded again. */
const MAX_STEPS_BACK = 64

export class RowIndex {
  readonly app = new AppIndex()
  private all: InstructionRow[] = []
  private readonly byId = new Map<string, InstructionRow>()
  /** Rows that got events out of order. */
  private readonly unsettled = new Set<InstructionRow>()
  /** By segment and subject, as far as they have been looked up; null for events of no instruction. */
  private readonly rowsOfSubjects = new WeakMap<Segment, (InstructionRow | null | undefined)[]>()
  /** By position: the event before it in its row; −1 for none. */
  private previous = new Int32Array(1024)
  private cursor: EventCursor | undefined
  /** Requests are folded with a cursor of their own, since whoever reads them may be holding the main one. */
  private requestCursor: EventCursor | undefined
  private timedRows = new TimedRows()

  constructor(private readonly table: EventTable) {}

  get rows(): readonly InstructionRow[] {
    this.settle()
    return this.all
  }

  get timed(): TimedRows {
    this.settle()
    return this.timedRows
  }

  get(id: string): InstructionRow | undefined {
    this.settle()
    return this.byId.get(id)
  }

  rowAt(position: Position): InstructionRow | undefined {
    this.settle()
    const segment = this.table.locate(position)
    const subject = segment.columns.subjects[this.table.index]
    const rows = this.rowsOf(segment)
    if (rows[subject] === undefined)
      rows[subject] = this.byId.get(segment.subjectText(subject, Part.Id)) ?? null
    return rows[subject] ?? undefined
  }

  previousOf(position: Position): Position {
    this.settle()
    return this.previous[position]
  }

  /** In time order, then in order of arrival. */
  positionsOf(row: InstructionRow): Position[] {
    this.settle()
    return this.chainOf(row)
  }

  cursorAt(position: Position): EventCursor {
    const segment = this.table.locate(position)
    return (this.cursor ??= new EventCursor(segment)).moveTo(segment, this.table.index, position)
  }

  add(segment: Segment): void {
    const first = this.table.length - segment.count
    this.reserve(this.table.length)
    const cursor = this.cursorAt(first)
    const { kinds, subjects, times } = segment.columns
    const { previous } = this
    const rows = this.rowsOf(segment)
    const plans = segment.kinds.map((kind) => planOf(kind, cursor))
    const appFolds = segment.kinds.map(({ type }) => APP_FOLDS.get(type))
    for (let index = 0; index < segment.count; index++) {
      const position = first + index
      const subject = subjects[index]
      const isIntroduced = rows[subject] !== undefined
      const row = isIntroduced
        ? rows[subject]
        : (rows[subject] = this.rowFor(segment.subjectText(subject, Part.Id)))
      previous[position] = -1
      appFolds[kinds[index]]?.(this.app, cursor.moveTo(segment, index, position), row ?? null)
      if (!row) continue
      const plan = plans[kinds[index]]
      const last = row.lastEvent
      row.eventCount++
      if (last >= first && times[last - first] <= times[index]) {
        previous[position] = last
        row.lastEvent = position
        // Most events are phases, which wait until the row's requests are read.
        if (plan.isPhase && isIntroduced) {
          row.outdateRequests()
          continue
        }
      } else if (!this.link(row, position, times[index], plan.isPhase)) {
        this.unsettled.add(row)
        continue
      }
      foldEvent(row, cursor.moveTo(segment, index, position), plan)
      this.timedRows.add(row)
      if (row.updateInferred || row.status === 'failed') this.inferAgain(row)
    }
  }

  /** Drops the events that `doomed` marks with 1, and their rows. A row's events must all go or all stay. */
  remove(doomed: Uint8Array): void {
    const rows = this.rows
    const moved = new Int32Array(doomed.length)
    for (let position = 0, kept = 0; position < doomed.length; position++) {
      moved[position] = doomed[position] ? -1 : kept++
    }
    this.all = []
    for (const row of rows) {
      row.lastEvent = moved[row.lastEvent]
      if (row.lastEvent < 0) {
        this.byId.delete(row.id)
        continue
      }
      row.index = this.all.push(row) - 1
      // The row's requests hold positions of events, which eviction has just changed.
      row.outdateRequests()
    }
    this.timedRows = new TimedRows()
    for (const row of this.all) this.timedRows.add(row)
    const { previous } = this
    for (let position = 0; position < doomed.length; position++) {
      if (doomed[position]) continue
      previous[moved[position]] = previous[position] < 0 ? -1 : moved[previous[position]]
    }
    this.app.move(moved)
    this.cursor = this.requestCursor = undefined
  }

  private readonly foldRequests = (row: InstructionRow): void => {
    const { table } = this
    for (const position of this.chainOf(row)) {
      const segment = table.locate(position)
      const cursor = (this.requestCursor ??= new EventCursor(segment)).moveTo(segment, table.index, position)
      REQUEST_FOLDS.get(cursor.type)?.(row, cursor)
    }
    const { provoked } = this.app
    if (provoked.size > 0)
      for (const request of row.requests) request.provoked = provoked.get(request.id ?? '') ?? null
  }

  private rowsOf(segment: Segment): (InstructionRow | null | undefined)[] {
    let rows = this.rowsOfSubjects.get(segment)
    if (!rows)
      this.rowsOfSubjects.set(segment, (rows = new Array<undefined>(segment.subjectCount).fill(undefined)))
    return rows
  }

  private rowFor(id: string): InstructionRow | null {
    if (id === '') return null
    let row = this.byId.get(id)
    if (!row) {
      row = new InstructionRow(detached(id), this.all.length, this.foldRequests)
      this.all.push(row)
      this.byId.set(row.id, row)
    }
    return row
  }

  /** Puts the event in its row's chain. True if it can be folded on top of those already folded. */
  private link(row: InstructionRow, position: Position, time: number, isPhase: boolean): boolean {
    const { table, previous } = this
    let inOrder = true
    let later = -1
    let earlier = row.lastEvent
    for (let steps = 0; earlier >= 0 && table.time(earlier) > time; steps++) {
      // Phases are always delivered late, and are not folded until they are read.
      inOrder &&= steps < MAX_STEPS_BACK && isPhase
      if (!inOrder) break
      later = earlier
      earlier = previous[earlier]
    }
    previous[position] = earlier
    if (later < 0) row.lastEvent = position
    else previous[later] = position
    return inOrder
  }

  settle(): void {
    if (this.unsettled.size > 0) this.foldAgain()
    const { app, table } = this
    if (app.touched.size === 0) return
    const context = { app, table, rowOf: (id: string) => this.byId.get(id) }
    for (const root of app.touched) if (root.writes.length > 0) inferUpdates(root, context)
    app.touched.clear()
  }

  private foldAgain(): void {
    for (const row of this.unsettled) {
      this.timedRows.delete(row)
      const positions = this.chainOf(row)
      const times = new Map(positions.map((position) => [position, this.table.time(position)]))
      positions.sort((a, b) => (times.get(a) ?? 0) - (times.get(b) ?? 0) || a - b)
      Object.assign(row, new InstructionRow(row.id, row.index), {
        eventCount: positions.length,
        requests: NONE,
      })
      for (const position of positions) {
        this.previous[position] = row.lastEvent
        row.lastEvent = position
        const cursor = this.cursorAt(position)
        foldEvent(row, cursor, planOf(cursor.kind, cursor))
      }
      this.timedRows.add(row)
      this.inferAgain(row)
    }
    this.unsettled.clear()
  }

  /** Folding may have overwritten what was inferred of the row, and a failure may make a write a rollback. */
  private inferAgain(row: InstructionRow): void {
    const root =
      this.app.updates.get(row)?.changes[0].write.root ??
      (row.status === 'failed' && this.app.root(row.rootId))
    if (root) this.app.touched.add(root)
  }

  private chainOf(row: InstructionRow): Position[] {
    const positions: Position[] = []
    for (let position = row.lastEvent; position >= 0; position = this.previous[position])
      positions.push(position)
    return positions.reverse()
  }

  reserve(length: number): void {
    if (length <= this.previous.length) return
    const larger = new Int32Array(Math.max(length, Math.ceil(this.previous.length * 1.25)))
    larger.set(this.previous)
    this.previous = larger
  }
}
