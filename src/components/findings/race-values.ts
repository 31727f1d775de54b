import type { WriteLine } from '../../analysis/story/refs'

/** Two values that are both longer than this are hard to tell apart at a glance. */
const LONGEST_WHOLE = 48

export interface ValueLine {
  path: string
  value: string | null
}

/** The value that should have stayed and the one written over it. Of large ones, only the fields that differ. */
export function valuesOfRace(right: WriteLine, wrong: WriteLine): Record<'right' | 'wrong', ValueLine[]> {
  if (wrong.changes.length === 0 || Math.min(right.after.length, wrong.after.length) <= LONGEST_WHOLE)
    return { right: [{ path: '', value: right.after }], wrong: [{ path: '', value: wrong.after }] }
  return {
    right: wrong.changes.map(({ path, before }) => ({ path, value: before ?? null })),
    wrong: wrong.changes.map(({ path, after }) => ({ path, value: after ?? null })),
  }
}
