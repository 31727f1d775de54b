import type { Component } from 'vue'
import type { IconName } from './icons'

export interface Column<Row> {
  /** Names the cell's slot, and the sort. */
  key: string
  label: string
  /** Drawn in VirtualTable's header; the label is then for screen readers. */
  head?: Component
  text?: (row: Row) => string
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

export interface ChartTooltip {
  title: string
  rows: { label: string; value: string; color?: string }[]
}

/** What a chart says, for those who cannot see or point at it. */
export interface ChartTable {
  head: string[]
  /** `open` does what a click on that part of the chart does. */
  rows: { cells: string[]; open?: () => void }[]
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
