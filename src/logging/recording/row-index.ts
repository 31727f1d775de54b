import type { Segment } from '../segment/segment'
import { detached, EventCursor } from './event-cursor'
import type { EventTable, Position } from './event-table'
import { foldEvent, REQUEST_FOLDS } from './fold'
import { OutcomeColumns } from './outcome-columns'
import { InstructionRow, NONE } from './row'

/** How far back a late event is slotted in; beyond that its row is sorted and folded again. */
const MAX_STEPS_BACK = 64
const PHASE = 'network.phase'

/** The instruction rows of an event table, and the links between events and rows. */
export class RowIndex {
  private all: InstructionRow[] = []
  private readonly byId = new Map<string, InstructionRow>()
  /** Rows that got events out of order. */
  private readonly unsettled = new Set<InstructionRow>()
  /** By position: the index of its row, and the row's event before it; −1 for none. */
  private rowIndexes = new Int32Array(1024)
  private previous = new Int32Array(1024)
  private cursor: EventCursor | undefined
  /** Apart from the other, which whoever reads `requests` may be holding. */
  private requestCursor: EventCursor | undefined
  private columns = new OutcomeColumns()

  constructor(private readonly table: EventTable) {}

  get rows(): readonly InstructionRow[] {
    this.settle()
    return this.all
  }

  get outcomes(): OutcomeColumns {
    this.settle()
    return this.columns
  }

  get(id: string): InstructionRow | undefined {
    this.settle()
    return this.byId.get(id)
  }

  rowAt(position: Position): InstructionRow | undefined {
    const index = this.rowIndexes[position]
    return index < 0 ? undefined : this.rows[index]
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

  /** Folds the segment that was last appended to the table. */
  add(segment: Segment): void {
    const first = this.table.length - segment.count
    this.reserve(this.table.length)
    const cursor = this.cursorAt(first)
    const { kinds, subjects } = segment.columns
    const rowOfSubject = new Array<InstructionRow | null | undefined>(segment.tripleCount).fill(undefined)
    const typeOfKind = new Array<string | undefined>(segment.tripleCount).fill(undefined)
    for (let index = 0; index < segment.count; index++) {
      const position = first + index
      const row = (rowOfSubject[subjects[index]] ??= this.rowFor(segment.tripleText(subjects[index], 0)))
      this.rowIndexes[position] = row ? row.index : -1
      this.previous[position] = -1
      if (!row) continue
      const type = (typeOfKind[kinds[index]] ??= sharedType(segment.eventType(index)))
      cursor.moveTo(segment, index, position)
      if (this.link(row, position, cursor.time, type)) foldEvent(row, cursor, type)
      else this.unsettled.add(row)
      if (row.end !== null) this.columns.update(row)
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
      if (row.lastEvent < 0) this.byId.delete(row.id)
      else row.index = this.all.push(row) - 1
    }
    this.columns = new OutcomeColumns()
    for (const row of this.all) this.columns.update(row)
    const { rowIndexes, previous } = this
    for (let position = 0; position < doomed.length; position++) {
      if (doomed[position]) continue
      rowIndexes[moved[position]] = rowIndexes[position] < 0 ? -1 : rows[rowIndexes[position]].index
      previous[moved[position]] = previous[position] < 0 ? -1 : moved[previous[position]]
    }
    this.cursor = this.requestCursor = undefined
  }

  private readonly foldRequests = (row: InstructionRow): void => {
    const { table } = this
    for (const position of this.chainOf(row)) {
      const segment = table.locate(position)
      const cursor = (this.requestCursor ??= new EventCursor(segment)).moveTo(segment, table.index, position)
      REQUEST_FOLDS.get(cursor.type)?.(row, cursor)
    }
  }

  private rowFor(id: string): InstructionRow | null {
    if (id === '') return null
    let row = this.byId.get(id)
    if (!row) {
      row = new InstructionRow(detached(id), this.all.length, this.foldRequests)
      this.all.push(row)
      this.columns.update(row)
      this.byId.set(row.id, row)
    }
    return row
  }

  /** Puts the event in its row's chain. True if it can be folded on top of those already folded. */
  private link(row: InstructionRow, position: Position, time: number, type: string): boolean {
    const { table, previous } = this
    row.eventCount++
    let inOrder = true
    let later = -1
    let earlier = row.lastEvent
    for (let steps = 0; earlier >= 0 && table.time(earlier) > time; steps++) {
      // Phases are always delivered late, and are not folded until they are read.
      inOrder &&= steps < MAX_STEPS_BACK && type === PHASE
      if (!inOrder) break
      later = earlier
      earlier = previous[earlier]
    }
    previous[position] = earlier
    if (later < 0) row.lastEvent = position
    else previous[later] = position
    return inOrder
  }

  private settle(): void {
    if (this.unsettled.size === 0) return
    for (const row of this.unsettled) {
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
        foldEvent(row, cursor, cursor.type)
      }
      this.columns.update(row)
    }
    this.unsettled.clear()
  }

  private chainOf(row: InstructionRow): Position[] {
    const positions: Position[] = []
    for (let position = row.lastEvent; position >= 0; position = this.previous[position])
      positions.push(position)
    return positions.reverse()
  }

  reserve(length: number): void {
    if (length <= this.previous.length) return
    const grow = (column: Int32Array): Int32Array<ArrayBuffer> => {
      const larger = new Int32Array(Math.ceil(length * 1.125))
      larger.set(column)
      return larger
    }
    this.rowIndexes = grow(this.rowIndexes)
    this.previous = grow(this.previous)
  }
}

/** Most events are phases, and comparing with the same string object is the quickest test for one. */
function sharedType(type: string): string {
  return type === PHASE ? PHASE : type
}
