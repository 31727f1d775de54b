import type { Milliseconds } from '../../model/clock'
import type { RootRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { Scope, TimeRange } from '../../recording/scope'
import { nameOfRow } from '../instruction/shown-bar'
import { type Reach, reachIn } from '../shared/instants'
import { highest } from '../../model/collections'
import { decidingPath, endOfStory, type PathStep, type Spend } from './deciding-path'
import { type RootRef, rootRefOf } from './refs'
import { type StoryNode, storyTree } from './story-tree'

const MAX_STEPS = 200

export interface StorySummary extends TimeRange {
  root: RootRef
  /** The first thing that it did, which tells it from others of its name. */
  gist: string
  open: boolean
  instructions: number
  failed: number
  rolledBack: boolean
  writes: number
}

export interface Story extends StorySummary {
  startedBy: RootRef | null
  /** Along the deciding path, longest first. They sum to its length. */
  spent: { spend: Spend; time: Milliseconds }[]
  /** If there are very many steps, these are the longest. */
  steps: PathStep[]
  /** How many requests waited for each other along that path. */
  chained: number
  nodes: StoryNode[]
}

function summaryOf(root: RootRow, reach: Reach): StorySummary {
  const { instructions, writes } = root
  const first = instructions.find(({ kind }) => kind === 'request') ?? instructions.at(0)
  return {
    root: rootRefOf(root),
    gist: first ? nameOfRow(first) : (writes.at(0)?.place.name ?? ''),
    start: root.start,
    end: endOfStory(root, reach),
    open: instructions.some(({ end }) => end === null),
    instructions: instructions.length,
    failed: instructions.filter(({ status }) => status === 'failed').length,
    rolledBack: instructions.some(({ rolledBackAt }) => rolledBackAt !== null),
    writes: writes.length,
  }
}

export function storyOf(data: RecordingData, { id }: { id: string }): Story | null {
  const root = data.app.root(id)
  if (!root) return null
  const reach = reachIn(data)
  const summary = summaryOf(root, reach)
  const { requests, steps } = decidingPath(data, root, reach)
  const times = new Map<Spend, Milliseconds>()
  for (const { spend, start, end } of steps) times.set(spend, (times.get(spend) ?? 0) + end - start)
  const starter = data.app.root(root.startedBy)
  return {
    ...summary,
    startedBy: starter ? rootRefOf(starter) : null,
    spent: [...times].map(([spend, time]) => ({ spend, time })).sort((a, b) => b.time - a.time),
    steps: highest(steps, MAX_STEPS, ({ start, end }) => end - start),
    chained: requests.length,
    nodes: storyTree(data, root, { path: requests, whole: summary, reach }),
  }
}

export interface StorySelection extends Scope {
  /** Leaves out what the page did by itself: timers, messages and code of unknown cause. */
  byUser?: boolean
  order?: 'newest' | 'longest'
  offset: number
  limit: number
}

const isByUser = ({ kind }: RootRow): boolean =>
  kind === 'interaction' || kind === 'navigation' || kind === 'load'

export function storyList(
  data: RecordingData,
  { range, byUser, order, offset, limit }: StorySelection,
): { total: number; rows: StorySummary[] } {
  const reach = reachIn(data)
  const roots = data.app.roots.filter(
    (root) =>
      (!byUser || isByUser(root)) &&
      (!range ||
        (root.start <= range.end && (root.start >= range.start || endOfStory(root, reach) >= range.start))),
  )
  const score = (root: RootRow): number =>
    order === 'longest' ? endOfStory(root, reach) - root.start : root.start
  // The roots are reversed, since a ranking is quickest when the best come first.
  const rows = highest(roots.reverse(), offset + limit, score).slice(offset)
  return { total: roots.length, rows: rows.map((root) => summaryOf(root, reach)) }
}
