import type { EpochMilliseconds } from '../../model/clock'
import { RootRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import type { TimeRange } from '../../recording/scope'
import type { Reach } from '../shared/instants'
import { entryOf } from '../../model/collections'
import { isPassing } from '../story/passing'
import { resultOf } from '../story/result'

export type Line = InstructionRow | RootRow

export const isRoot = (line: Line): line is RootRow => line instanceof RootRow

export const endOfLine = (data: RecordingData, line: Line, reach: Reach): EpochMilliseconds =>
  isRoot(line) ? resultOf(data, line, reach).end : reach(line)

/**
 * Each root of the range, with its instructions under it. Those with no root keep their place by start. The ticks of
 * a timer that started nothing share the line of the first, under which `ticks` lists them all. A passing root has a line only
 * if it has instructions.
 */
export function groupedByRoot(
  { app }: RecordingData,
  rows: readonly InstructionRow[],
  range: TimeRange,
): { lines: Line[]; ticks: Map<Line, RootRow[]> } {
  const groups = new Map<Line, InstructionRow[]>()
  const timers = new Map<string, RootRow[]>()
  for (const root of app.roots) {
    if (root.start > range.end || root.lastActive < range.start || isPassing(root)) continue
    const { kind, target, callSource, instructions } = root
    const timer =
      kind === 'timer' && instructions.length === 0 && `${target} ${callSource?.file}:${callSource?.line}`
    if (!timer || entryOf(timers, timer, () => []).push(root) === 1) groups.set(root, [])
  }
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
  return { lines, ticks: new Map([...timers.values()].map((all) => [all[0], all])) }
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
