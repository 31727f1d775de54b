import type { EpochMilliseconds } from '../../model/clock'
import { selectEvents } from '../../query/select-events'
import { selectInstructions, type Sort } from '../../query/select-instructions'
import type { RootRow } from '../../recording/app-rows'
import type { Position } from '../../recording/event-table'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { contains, type TimeRange } from '../../recording/scope'
import type { RecordingHistory } from '../recording-file'
import { contextEvents, isAlwaysNeeded } from './context-events'

export class Selected {
  private chosen: Position[] | undefined

  constructor(
    readonly data: RecordingData,
    readonly selection: ExportSelection,
    private readonly simulated: boolean,
  ) {}

  get isWhole(): boolean {
    const { query, range, instructionIds } = this.selection
    return !query?.trim() && !range && !instructionIds
  }

  get isOfEvents(): boolean {
    return this.selection.results === 'events'
  }

  /** What our own formats keep beside the events. Of a part of the recording, what falls within its time. */
  history(): RecordingHistory & { exportTime: EpochMilliseconds; evicted: number; dropped: number } {
    const { data, isWhole } = this
    const { marks, evicted, dropped, live, watchedUntil, wallClock } = data.state
    let [start, end] = isWhole ? [-Infinity, Infinity] : [Infinity, -Infinity]
    for (const position of isWhole ? [] : this.positions()) {
      if (isAlwaysNeeded(data.table.eventType(position))) continue
      start = Math.min(start, data.table.time(position))
      end = Math.max(end, data.table.time(position))
    }
    // A result of events may leave out an ending, and a reload after its last event ended its page.
    const isLastPage = !marks.some(({ kind, time }) => kind === 'reload' && time > end)
    const until = (isWhole || !this.isOfEvents) && isLastPage ? (live ? data.now() : watchedUntil) : null
    return {
      exportTime: wallClock(),
      marks: marks.filter(({ time }) => time >= start && time <= end),
      evicted: isWhole ? evicted : 0,
      dropped: isWhole ? dropped : 0,
      watchedUntil: until ?? undefined,
      simulated: this.simulated || undefined,
    }
  }

  /** By start unless told. Of events, the instructions that they belong to. */
  rows(sort?: Sort): InstructionRow[] {
    if (this.isOfEvents) {
      const rows = new Set(this.results().flatMap((position) => this.data.rowAt(position) ?? []))
      return [...rows].sort((a, b) => a.start - b.start)
    }
    const { query, range, instructionIds } = this.selection
    const rows = selectInstructions(this.data, { query, range, sort })
    const wanted = instructionIds && new Set(instructionIds)
    return wanted ? rows.filter(({ id }) => wanted.has(id)) : rows
  }

  /** The events that the query finds, in time order unless told. */
  results(sort?: Sort): Position[] {
    const { query, range, instructionIds } = this.selection
    const positions = selectEvents(this.data, { query, range })
    if (sort === '-start') positions.reverse()
    const wanted = instructionIds && new Set<string | undefined>(instructionIds)
    return wanted ? positions.filter((position) => wanted.has(this.data.rowAt(position)?.id)) : positions
  }

  /** In the order of recording, which settles ties and corrections. Of instructions, all of their events. */
  positions(): Position[] {
    return (this.chosen ??= this.choosePositions())
  }

  private choosePositions(): Position[] {
    const { data } = this
    if (this.isWhole) return Array.from({ length: data.table.length }, (_, position) => position)
    const positions = this.isOfEvents
      ? this.results()
      : this.rows()
          .flatMap((row) => data.positionsOf(row))
          .concat(contextEvents(data, this.roots(), this.selection.range))
    return Array.from(Uint32Array.from(positions).sort())
  }

  /** The roots of the selected instructions. Where only time selects, those that caused none too. */
  roots(): RootRow[] {
    const { app } = this.data
    if (app.roots.length === 0) return []
    const caused = this.rows().flatMap(({ rootId }) => app.root(rootId) ?? [])
    return [...new Set([...this.byTime(app.roots), ...caused])]
  }

  /** Gives the items that start in the range, or none if a query or a list of instructions makes the selection. */
  byTime<Item extends { start: EpochMilliseconds }>(items: readonly Item[]): Item[] {
    const { query, range, instructionIds } = this.selection
    return query?.trim() || instructionIds
      ? []
      : items.filter(({ start }) => !range || contains(range, start))
  }
}

/** What to export; with nothing set, the whole recording. */
export interface ExportSelection {
  query?: string
  results?: 'instructions' | 'events'
  /** The order of a CSV's lines; by start unless given. Events are only ever by time: `start` or `-start`. */
  sort?: Sort
  range?: TimeRange
  instructionIds?: string[]
  /** This names the answer on screen, whose instructions may since have stopped or begun to match the query. */
  resultId?: number
  gzip?: boolean
}
