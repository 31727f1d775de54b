// Lays the differences between versions of a recorded value out as a table, with a column for each version.
import {
  compare,
  isObject,
  itemsByName,
  ORDER,
  type Step,
  stepText,
  WHOLE,
} from '../capture/writes/differences'
import { type Cell, isPlainObject, previewOf } from '../model/value-text'

/** Stands for a side that was not recorded at all. */
export const UNKNOWN = Symbol('unknown')

export interface FieldDiff {
  /** This reads like `tasks[id=4].done`, and is empty for the value as a whole. */
  path: string
  cells: Cell[]
}

function memberAt(holder: unknown, step: Step): unknown {
  if (!isObject(holder)) return undefined
  if (holder instanceof Map) return [...holder].find(([key]) => String(key) === step)?.[1]
  const members = holder instanceof Set ? [...holder] : holder
  if (typeof step !== 'object') return Object.getOwnPropertyDescriptor(members, step)?.value
  return itemsByName(Object.values(members)).get(step.entity)
}

function cellAt(side: unknown, steps: Step[]): Cell {
  if (side === UNKNOWN) return undefined
  const value = steps.reduce(memberAt, side)
  return value === undefined ? null : previewOf(value)
}

/** Gives the fields in which the known sides differ or, with only one side known, all of its fields. */
export function diffSides(sides: readonly unknown[], limit: number): { fields: FieldDiff[]; total: number } {
  const known = sides.filter((side) => side !== UNKNOWN)
  if (known.length === 1) known.push(isPlainObject(known[0]) ? {} : UNKNOWN)
  const paths = new Map<string, Step[]>()
  for (const other of known.slice(1))
    for (const { steps } of compare(known[0], other, 'id', WHOLE).found) {
      // A list that was only reordered is shown whole.
      const shown = steps.filter((step) => step !== ORDER)
      paths.set(
        shown
          .map((step) => (typeof step === 'string' ? `.${step}` : stepText(step)))
          .join('')
          .replace(/^\./, ''),
        shown,
      )
    }
  const fields = [...paths]
    .slice(0, limit)
    .map(([path, steps]) => ({ path, cells: sides.map((side) => cellAt(side, steps)) }))
  return { fields, total: paths.size }
}
