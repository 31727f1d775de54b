import type { EpochMilliseconds } from '../../model/clock'
import { RootRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import type { TimeRange } from '../../recording/scope'
import type { Reach } from '../shared/instants'
import { entryOf } from '../../model/collections'
import { isPassing, runsOf } from '../story/folding'
import { resultOf } from '../story/result'

export type Line = InstructionRow | RootRow

export const isRoot = (line: Line): line is RootRow => line instanceof RootRow

export const endOfLine = (data: RecordingData, line: Line, reach: Reach): EpochMilliseconds =>
  isRoot(line) ? resultOf(data, line, reach).end : reach(line)

/**
 * Each root of the range, with its instructions under it. Those with no root keep their place by start. A run of
 * roots shares the line of its first, under which `runs` lists them all. A passing root needs instructions to have one.
 */
export function groupedByRoot(
  { app }: RecordingData,
  rows: readonly InstructionRow[],
  range: TimeRange,
): { lines: Line[]; runs: Map<Line, RootRow[]> } {
  const roots = app.roots.filter(
    (root) => root.start <= range.end && root.lastActive >= range.start && !isPassing(root),
  )
  const runs = runsOf(roots)
  const groups = new Map<Line, InstructionRow[]>(runs.map(([first]) => [first, []]))
  for (const row of rows) {
    const root = app.root(row.rootId)
    if (root) entryOf(groups, root, () => []).push(row)
    else groups.set(row, [])
  }
  const lines: Line[] = []
  for (const [head, members] of [...groups].sort(([a], [b]) => a.start - b.start)) {
    lines.push(head)
    for (const member of members) lines.push(member)
  }
  return { lines, runs: new Map(runs.map((run) => [run[0], run])) }
}

const MAX_DEPTH = 4

export function depthOf(data: RecordingData, row: InstructionRow): number {
  let depth = row.rootId === null ? 0 : 1
  for (
    let parent = data.row(row.parentId ?? '');
    parent && depth < MAX_DEPTH;
    parent = data.row(parent.parentId ?? '')
  )
    depth++
  return depth
}
