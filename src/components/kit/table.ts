import type { Column, Sort } from './types'

export function ariaSort(sort: Sort | undefined, key: string): 'ascending' | 'descending' | undefined {
  if (sort?.key !== key) return undefined
  return sort.descending ? 'descending' : 'ascending'
}

export function nextSort<Row>(sort: Sort | undefined, { key, numeric }: Column<Row>): Sort {
  return { key, descending: sort?.key === key ? !sort.descending : Boolean(numeric) }
}

/** A click on a link or a button inside a row is that control's, not the row's. */
export function isOnControl(event: Event): boolean {
  return event.target instanceof Element && event.target.closest('a, button, input, select') !== null
}
