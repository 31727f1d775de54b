import type { Component } from 'vue'
import type { IconName } from './icons'

export interface Column<Row> {
  /** Names the cell's slot, and the sort. */
  key: string
  label: string
  /** Drawn in VirtualTable's header; the label is then for screen readers. */
  head?: Component
  text?: (row: Row) => string
  /** In a DataTable, makes the text a link to this query. */
  query?: (row: Row) => string
  /** In a VirtualTable, for what is of less weight. */
  muted?: boolean
  /** DataTable sorts by this. Unknown values go last. */
  sortBy?: (row: Row) => string | number | null | undefined
  /** VirtualTable offers this sort, and leaves the sorting to its source. */
  sortable?: boolean
  /** Right-aligned, and sorted from the largest. */
  numeric?: boolean
  /** In pixels. Columns without one share the rest. */
  width?: number
  /** In a VirtualTable, how many shares of the rest it takes. */
  grow?: number
  optional?: boolean
}

export interface Sort {
  key: string
  descending: boolean
}

export interface MenuGroup {
  label?: string
  items: { label: string; hint?: string; icon?: IconName; run: () => void }[]
}

export interface LegendEntry {
  label: string
  color: string
  hint?: string
  diamond?: boolean
}

/** One bar, cell or node of a chart: its tooltip, its row in the chart's table, and where a click on either leads. */
export interface ChartPoint {
  title: string
  rows: { label: string; value: string; color?: string }[]
  open(series?: string): void
}

export interface BarListItem {
  label: string
  value: number
  /** The value as it is shown. */
  text: string
  query: string
  hint?: string
  color?: string
}
