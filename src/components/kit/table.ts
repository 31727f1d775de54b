import { useRoute, useRouter } from 'vue-router'
import { formatDuration } from '../../ui/format'
import type { Column, Sort } from './types'

export function ariaSort(sort: Sort | undefined, key: string): 'ascending' | 'descending' | undefined {
  if (sort?.key !== key) return undefined
  return sort.descending ? 'descending' : 'ascending'
}

export function nextSort<Row>(sort: Sort | undefined, { key, numeric }: Column<Row>): Sort {
  return { key, descending: sort?.key === key ? !sort.descending : Boolean(numeric) }
}

/** A column of figures, which sorts by them. */
export function figureColumn<Row>(
  key: string,
  label: string,
  read: (row: Row) => number | null | undefined,
  format = formatDuration,
): Column<Row> {
  return { key, label, numeric: true, text: (row) => format(read(row)), sortBy: read }
}

/** What a click anywhere on a row does. Give the row a link too, for the keyboard. */
export interface RowChoice<Row> {
  /** The row stands for this instruction, which opens beside the panel. */
  instructionOf?: (row: Row) => string
  isSelected?: (row: Row) => boolean
  onOpen?: (row: Row) => void
}

interface RowBindings {
  class: object
  onClick(event: Event): void
}

export function useRowChoice<Row>(choice: RowChoice<Row>): (row: Row) => RowBindings {
  const [route, router] = [useRoute(), useRouter()]
  return (row) => {
    const instruction = choice.instructionOf?.(row)
    return {
      class: {
        selected: instruction ? instruction === route.query.instruction : choice.isSelected?.(row),
        openable: instruction || choice.onOpen,
      },
      onClick({ target }) {
        // A click on a link or a button inside the row is that control's.
        if ((target as Element).closest('a, button, input, select')) return
        if (instruction) void router.push({ query: { ...route.query, instruction } })
        else choice.onOpen?.(row)
      },
    }
  }
}
