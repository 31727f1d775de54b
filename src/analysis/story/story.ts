import type { FrameScript } from '../../model/app-events'
import type { Job } from '../../model/job'
import type { Milliseconds } from '../../model/clock'
import type { RootRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { Scope, TimeRange } from '../../recording/scope'
import { nameOfRow } from '../instruction/shown-bar'
import { type Reach, reachIn } from '../shared/instants'
import type { Paging } from '../shared/ranked-page'
import { highest } from '../../model/collections'
import { decidingPath, type PathStep, type Spend } from './deciding-path'
import { isPassing, runsOf } from './folding'
import { type RootRef, rootRefOf, type WriteLine, writeLineOf } from './refs'
import { resultOf } from './result'
import { blamedRoots } from './shown-findings'
import { type StoryNode, storyTree } from './story-tree'

const MAX_STEPS = 200
const MAX_CANDIDATES = 200
const NEARBY_ROOTS = 20
const SLOW_TO_SHOW: Milliseconds = 100

export interface StorySummary extends TimeRange {
  root: RootRef
  /** The first thing that it did, which tells it from others of its name. */
  gist: string
  open: boolean
  instructions: number
  failed: number
  rolledBack: boolean
  /** In a list, how many like it the story stands for. It is the longest of them. */
  times: number
}

export interface Story extends StorySummary {
  startedBy: RootRef | null
  /** Along the deciding path, longest first. They sum to its length. */
  spent: { spend: Spend; time: Milliseconds }[]
  /** If there are very many steps, these are the longest. */
  steps: PathStep[]
  /** How many requests waited for each other along that path. */
  chained: number
  /** The app's own function that took most of the script's time, if one did. */
  slowest: FrameScript | null
  /** The last write, if showing it took most of the story. */
  slowToShow: WriteLine | null
  nodes: StoryNode[]
}

function gistOf({ app }: RecordingData, { id, index, instructions, writes }: RootRow): string {
  const first = instructions.find(({ kind }) => kind === 'request') ?? instructions.at(0)
  if (first) return nameOfRow(first)
  const navigation = app.roots
    .slice(index, index + NEARBY_ROOTS)
    .find(({ kind, startedBy }) => kind === 'navigation' && startedBy === id)
  return navigation
    ? `→ ${navigation.target}`
    : (writes.find((write) => !write.is('unchanged'))?.place.name ?? '')
}

function summaryOf(data: RecordingData, root: RootRow, reach: Reach, times = 1): StorySummary {
  const { instructions } = root
  return {
    root: rootRefOf(root),
    gist: gistOf(data, root),
    start: root.start,
    end: resultOf(data, root, reach).end,
    open: instructions.some(({ end }) => end === null),
    instructions: instructions.length,
    failed: instructions.filter(({ status }) => status === 'failed').length,
    rolledBack: instructions.some(({ rolledBackAt }) => rolledBackAt !== null),
    times,
  }
}

export function storyOf(data: RecordingData, { id }: { id: string }): Story | null {
  const root = data.app.root(id)
  if (!root) return null
  const reach = reachIn(data)
  const summary = summaryOf(data, root, reach)
  const result = resultOf(data, root, reach)
  const { requests, steps, slowest } = decidingPath(data, root, result, reach)
  const last = result.writes.findLast(({ within }) => within === null)
  const worked = steps.findLast(({ spend }) => spend !== 'script' && spend !== 'paint')?.end ?? root.start
  const showing = last ? result.end - Math.max(last.time, worked) : 0
  const times = new Map<Spend, Milliseconds>()
  for (const { spend, start, end } of steps) times.set(spend, (times.get(spend) ?? 0) + end - start)
  const starter = data.app.root(root.startedBy)
  return {
    ...summary,
    startedBy: starter ? rootRefOf(starter) : null,
    spent: [...times].map(([spend, time]) => ({ spend, time })).sort((a, b) => b.time - a.time),
    steps: highest(steps, MAX_STEPS, ({ start, end }) => end - start),
    chained: requests.length,
    slowest,
    slowToShow:
      last && showing > Math.max(SLOW_TO_SHOW, (result.end - root.start) / 2)
        ? writeLineOf(data, last)
        : null,
    nodes: storyTree(data, root, { path: requests, whole: summary, reach }),
  }
}

export interface StorySelection extends Scope, Paging {
  /** Leaves out what the page did by itself, and the hovers and navigations that led to nothing. Folds repeats. */
  byUser?: boolean
  order?: 'newest' | 'longest'
}

const isByUser = (root: RootRow): boolean =>
  (root.kind === 'load' || root.kind === 'navigation' || root.kind === 'interaction') && !isPassing(root)

/** The story to open first: one with an error, else with a warning or a failure, else the user's longest. */
export async function mostTellingStory(data: RecordingData, scope: Scope, job: Job): Promise<string | null> {
  const blamed = await blamedRoots(data, scope, job)
  const { rows } = storyList(data, {
    ...scope,
    byUser: true,
    order: 'longest',
    offset: 0,
    limit: MAX_CANDIDATES,
  })
  const [atFault] = highest(blamed, 1, ([, { severity }]) => Number(severity === 'error'))
  const acts = rows.filter(({ root }) => root.kind !== 'load')
  return atFault?.[0] ?? (acts.find(({ failed }) => failed > 0) ?? acts.at(0) ?? rows.at(0))?.root.id ?? null
}

export function storyList(
  data: RecordingData,
  { range, byUser, order, offset, limit }: StorySelection,
): { total: number; rows: StorySummary[] } {
  const reach = reachIn(data)
  const roots = data.app.roots.filter(
    (root) =>
      (!byUser || isByUser(root)) &&
      (!range ||
        (root.start <= range.end &&
          (root.start >= range.start || resultOf(data, root, reach).end >= range.start))),
  )
  const runs = byUser ? runsOf(roots) : roots.map((root) => [root])
  const lengthOf = (root: RootRow): Milliseconds => resultOf(data, root, reach).end - root.start
  const longestOf = (run: RootRow[]): RootRow => (run.length === 1 ? run[0] : highest(run, 1, lengthOf)[0])
  const score = (run: RootRow[]): number => (order === 'longest' ? lengthOf(longestOf(run)) : run[0].start)
  // The runs are reversed, since a ranking is quickest when the best come first.
  const page = highest(runs.reverse(), offset + limit, score).slice(offset)
  return { total: runs.length, rows: page.map((run) => summaryOf(data, longestOf(run), reach, run.length)) }
}
