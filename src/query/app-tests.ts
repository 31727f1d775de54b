import { scan } from '../checks/scan'
import type { RootRow, WriteRow } from '../recording/app-rows'
import type { RecordingData } from '../recording/recording-data'
import type { InstructionRow } from '../recording/row'
import type { Term } from './fields'
import { choiceMatcher, textMatcher } from './matchers'

/** By id, by kind, or in words, with or without the trigger: `button Save`, `click button Save`. */
export function rootsMatching({ app }: RecordingData, term: Term): Set<string | null> {
  const matches = textMatcher(term)
  const isWanted = (root: RootRow): boolean => [root.id, root.kind, root.target, root.name].some(matches)
  return new Set(app.roots.filter(isWanted).map(({ id }) => id))
}

export function writesMatching({ app }: RecordingData, term: Term): WriteRow[] {
  const matches = textMatcher(term)
  return [...app.places.values()].flatMap(({ id, name, writes }) =>
    matches(name) || matches(id) ? writes : [],
  )
}

/** The instructions whose code wrote, the requests whose replies were written, and those that saved an update. */
export function writersOf(
  { app }: RecordingData,
  writes: readonly WriteRow[],
): Set<InstructionRow | null | undefined> {
  return new Set(
    writes.flatMap((write) => [
      write.instruction,
      app.request(write.afterRequest)?.row,
      app.updateOfWrite.get(write)?.sent?.row,
    ]),
  )
}

export function rowsInFindings(data: RecordingData, term: Term): Set<InstructionRow> {
  const matches = choiceMatcher('finding', term)
  const faults = scan(data).flatMap(({ kind, severity, faults }) =>
    matches(kind) ? faults : faults.filter((fault) => matches(fault.severity ?? severity)),
  )
  return new Set(faults.flatMap(({ rows }) => rows))
}
