import type { FrameScript } from '../../model/app-events'
import type { CallSource } from '../../model/call-source'
import type { RootRow, SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import type { TimeRange } from '../../recording/scope'
import { longFramesIn } from '../instruction/activities'
import { type ShownBar, shownBarOf } from '../instruction/shown-bar'
import type { Reach } from '../shared/instants'
import { entryOf, groupBy } from '../../model/collections'
import { type RequestLine, requestLineOf, type RootRef, rootRefOf, type WriteLine, writeLineOf } from './refs'

const MAX_SIBLINGS = 60
/** Of siblings with one type, as the queries of a table's rows, only this many are told, and those that matter. */
const MAX_OF_A_TYPE = 5
const MAX_NODES = 400
const MAX_STARTED = 3

export type Happening =
  | { what: 'input' | 'paint' }
  | { what: 'handler'; timed: boolean }
  /** The long frames in which no line of the app's was seen share one node, of which they are the `parts`. */
  | { what: 'frame'; script: FrameScript | null; parts: TimeRange[] }
  | { what: 'instruction'; bar: ShownBar }
  | { what: 'request'; request: RequestLine; cancelled: boolean; shared: boolean }
  | { what: 'write'; write: WriteLine }
  | { what: 'root'; root: RootRef }
  | { what: 'more'; count: number }

type Told = Happening & TimeRange & { source: CallSource | null }
export type StoryNode = Told & { depth: number; deciding: boolean }

/** A node that is described only if there is room for it. */
interface Branch {
  start: number
  row?: InstructionRow
  deciding?: boolean
  tell(): Told
}

/** All that a root caused, in the order of an outline. `path` are the requests that decided its length. */
export function storyTree(
  data: RecordingData,
  root: RootRow,
  { path, whole, reach }: { path: readonly SentRequest[]; whole: TimeRange; reach: Reach },
): StoryNode[] {
  const members = new Set([...root.instructions, ...root.senders])
  const onPath = new Set(path.map(({ request }) => request))
  const awaited = new Set(path.map(({ row }) => data.row(row.parentId ?? '')))
  const branches = new Map<InstructionRow | null, Branch[]>()
  function add(parent: InstructionRow | null | undefined, branch: Branch): void {
    entryOf(branches, parent && members.has(parent) ? parent : null, () => []).push(branch)
  }
  const requestBranch = (sent: SentRequest): Branch => ({
    start: sent.request.start,
    deciding: onPath.has(sent.request),
    tell() {
      const request = requestLineOf(sent, reach)
      const { start, end, source } = request
      const [cancelled, shared] = [sent.row.status === 'cancelled', !members.has(sent.row)]
      return { what: 'request', request, cancelled, shared, start, end, source }
    },
  })

  for (const row of members) {
    const parent = row.parentId === null || row.parentId === row.id ? null : data.row(row.parentId)
    const own = row.kind === 'request' ? row.requests.at(0) : undefined
    if (own) {
      add(parent, { ...requestBranch({ request: own, row }), row })
      continue
    }
    add(parent, {
      start: row.start,
      row,
      tell() {
        const bar = shownBarOf(data, row, reach(row))
        return { what: 'instruction', bar, start: bar.start, end: bar.end, source: data.callSourceOf(row) }
      },
    })
    for (const request of row.requests) add(row, requestBranch({ request, row }))
  }
  for (const sent of path) if (!members.has(sent.row)) add(null, requestBranch(sent))
  for (const write of root.writes) {
    if (write.within !== null || write.is('unchanged')) continue
    const { time: start, callSource: source } = write
    add(write.instruction, {
      start,
      tell: () => ({ what: 'write', write: writeLineOf(data, write), start, end: start, source }),
    })
  }
  const plain = (told: Told): void => add(null, { start: told.start, tell: () => told })
  const frames = groupBy(longFramesIn(data, whole), (frame) => (frame.script?.source ? frame : null))
  for (const [named, parts] of frames) {
    const { script = null } = named ?? {}
    const [{ start }, { end }] = [parts[0], parts[parts.length - 1]]
    plain({
      what: 'frame',
      script,
      parts: parts.slice(0, MAX_NODES),
      start,
      end,
      source: script?.source ?? null,
    })
  }
  for (const other of data.app.roots.filter(({ startedBy }) => startedBy === root.id).slice(0, MAX_STARTED))
    plain({
      what: 'root',
      root: rootRefOf(other),
      start: other.start,
      end: other.start,
      source: other.callSource,
    })

  const { start, timing } = root
  const handled = start + (timing?.inputDelay ?? 0)
  const returned = handled + (timing?.handlerTime ?? 0)
  const nodes: StoryNode[] = []
  const top = { depth: 0, deciding: false, source: null }
  if (handled > start) nodes.push({ ...top, what: 'input', start, end: handled })
  nodes.push({
    ...top,
    what: 'handler',
    timed: timing !== null,
    start: handled,
    end: returned,
    source: root.callSource,
  })

  function grow(parent: InstructionRow | null, depth: number): void {
    const all = (branches.get(parent) ?? []).sort((a, b) => a.start - b.start)
    const seen = new Map<string, number>()
    let left = all.length
    for (const { row, deciding = false, tell } of all) {
      if (nodes.length >= MAX_NODES) break
      if (row) seen.set(row.type, (seen.get(row.type) ?? 0) + 1)
      const isRepeat = row && row.status !== 'failed' && (seen.get(row.type) ?? 0) > MAX_OF_A_TYPE
      if ((all.length - left >= MAX_SIBLINGS || isRepeat) && !deciding && !(row && awaited.has(row))) continue
      left--
      nodes.push({ ...tell(), depth, deciding })
      if (row) grow(row, depth + 1)
    }
    if (left > 0) nodes.push({ ...top, depth, what: 'more', count: left, start, end: start })
  }
  grow(null, 1)
  if (timing)
    nodes.push({ ...top, what: 'paint', start: returned, end: Math.max(returned, start + timing.toPaint) })
  return nodes
}
