// What the transform, in Node, tells the page of each call and assignment in the app's source.
import type { Basis } from './app-events'

export const SiteFlag = {
  /** It calls a method that changes its object, such as `push`. */
  Mutates: 1,
  /** It is all that an arrow function does, as in `onClick={() => save()}`. */
  Relays: 2,
  /** Its function returns a value and writes no state, as the functions of an API module do. */
  Returns: 4,
  /** It also only passes on a URL that its function was given. */
  Forwards: 8,
  /** It is an assignment, and no call. */
  Assigns: 16,
  /** Its mark is not given the value that is assigned, as in `n += 1` or a pattern. */
  HidesValue: 32,
  /** It may assign straight to a ref of Vue's, as `count.value = 1` and a template's `count = 1` do. */
  MayBeRef: 64,
  /** It is in hot code, and has no mark. Should it write watched state after all, the engine's stack leads to it. */
  Unmarked: 128,
  /** It is a call in a loop, which stays on record as running until the loop's next mark. */
  InLoop: 256,
  /** What it assigns is plainly no number. */
  NotANumber: 512,
} as const

export interface SiteRow {
  line: number
  column: number
  /** Its line in the compiled module. */
  servedLine: number
  flags: number
  /** What it writes to, declares or calls, as written: `results`, `todo.done`, `api.save`. */
  name: string
  /** The function that it stands in. */
  within?: string
  /** What the value that it writes is made of. */
  basis?: Basis
  /** The fields of a record that it sets to a blank constant, with spaces between them. */
  blanks?: string
}

/** Every module carries its rows, so they are short. A name is made of identifiers, which hold neither separator. */
export function writeSiteRows(rows: readonly SiteRow[]): string {
  return rows
    .map((row) =>
      [row.line, row.column, row.servedLine, row.flags, row.name, row.within, row.basis, row.blanks].join(),
    )
    .join(';')
}

export function readSiteRows(text: string): SiteRow[] {
  return text.split(';').map((row) => {
    const [line, column, servedLine, flags, name, within, basis, blanks] = row.split(',')
    const numbers = { line: +line, column: +column, servedLine: +servedLine, flags: +flags }
    return {
      ...numbers,
      name,
      within: within || undefined,
      basis: (basis || undefined) as Basis | undefined,
      blanks,
    }
  })
}

/** The global that transformed code calls. Where it is missing, as in a worker, that code runs as if it were plain. */
export const RUNTIME_GLOBAL = '__fcpu'

/** The runtime's functions that marks call, other than `wait`. Each may hand its second argument back, and do no more. */
export const PASSING_MARKS = [
  ...['sites', 'enter', 'leave', 'enterLate', 'leaveLate', 'at', 'assign'],
  ...['named', 'state', 'reducerState', 'reducer', 'effect', 'declared', 'look'],
]
