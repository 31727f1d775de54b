import type { CallSource } from '../model/call-source'

/** Past this column a line is minified, and holds a whole program. */
const LONGEST_LINE = 200

/** What is counted once, however often and in however many ways it fails. `group` serves where no line is known. */
export function faultyLineOf(callSource: CallSource | null | undefined, group: string): string {
  if (!callSource) return group
  const { file, line, column = 0 } = callSource
  return `${file}:${line}${column > LONGEST_LINE ? `:${column}` : ''}`
}
