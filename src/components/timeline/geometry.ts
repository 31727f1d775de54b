import type { TimelinePage, TimelineRow } from '../../analysis/timeline/timeline'
import type { TimeRange } from '../../recording/scope'

export const ROW_PX = 22
export const RULER_PX = 26

/** Where times and rows lie on the plot, whose origin is under the ruler and right of the labels. */
export class Geometry {
  readonly rowHeight: number

  constructor(
    readonly page: TimelinePage,
    readonly view: TimeRange,
    readonly scroll: number,
    readonly width: number,
    readonly height: number,
  ) {
    this.rowHeight = page.fit ? Math.min(ROW_PX, (height - 4) / page.total) : ROW_PX
  }

  /** The result is kept near the plot, since a canvas misdraws shapes that are millions of pixels long. */
  x(time: number): number {
    const { start, end } = this.view
    return Math.max(-100, Math.min(this.width + 100, ((time - start) / (end - start)) * this.width))
  }

  at(time: number): { translate: string } {
    return { translate: `${Math.round(this.x(time))}px` }
  }

  time(x: number): number {
    return this.view.start + (x / this.width) * (this.view.end - this.view.start)
  }

  y(index: number): number {
    return (index - (this.page.fit ? 0 : this.scroll)) * this.rowHeight
  }

  get visible(): TimelineRow[] {
    return this.page.rows.filter(({ index }) => this.y(index + 1) > 0 && this.y(index) < this.height)
  }

  /**
   * Gives the rows that have a label, each with its top. Where rows are squeezed, the longest beside each label has it.
   */
  labelled(): { row: TimelineRow; y: number }[] {
    if (!this.page.fit) return this.visible.map((row) => ({ row, y: this.y(row.index) }))
    const lines = new Map<number, TimelineRow>()
    for (const row of this.page.rows) {
      const line = Math.min(
        Math.floor(this.y(row.index + 0.5) / ROW_PX),
        Math.floor(this.height / ROW_PX) - 1,
      )
      const rival = lines.get(line)
      if (!rival || row.end - row.start > rival.end - rival.start) lines.set(line, row)
    }
    return [...lines].map(([line, row]) => ({ row, y: line * ROW_PX }))
  }

  isOnBar(row: TimelineRow, x: number): boolean {
    return x < 0 || (x > this.x(row.start) - ROW_PX && x < this.x(row.end) + 3 * ROW_PX)
  }

  /** The row under a point. Squeezed rows are too thin to hit, so the nearest bar counts. */
  rowAt(x: number, y: number): TimelineRow | undefined {
    if (y < 0) return undefined
    if (x < 0 || !this.page.fit)
      return this.labelled().find((line) => y >= line.y && y < line.y + ROW_PX)?.row
    let nearest: TimelineRow | undefined
    let least = ROW_PX / 2
    for (const row of this.page.rows) {
      const across = Math.max(0, this.x(row.start) - x, x - this.x(row.end))
      const distance = Math.hypot(across, this.y(row.index + 0.5) - y)
      if (distance < least) [nearest, least] = [row, distance]
    }
    return nearest
  }
}
