import type { FrameScript } from '../../model/app-events'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { RootRow, SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import { overlap, type TimeRange } from '../../recording/scope'
import { type Activity, longFramesIn, networkLayers, pauseLayers } from '../instruction/activities'
import { topmost } from '../instruction/layers'
import type { Reach } from '../shared/instants'
import { highest } from '../../model/collections'
import { endOfRequest, requestLineOf } from './refs'
import type { Result } from './result'

/** A longer gap in which no script was seen is a wait for something that was not recorded. */
const LONGEST_UNSEEN_SCRIPT: Milliseconds = 50

/** Frameworks write their own glue into hidden folders, such as `.svelte-kit` and `.nuxt`. */
const GENERATED = /(?:^|\/)\.\w[^/]*\//

export type Spend = 'input' | 'script' | 'network' | 'provoked' | 'waiting' | 'paint'

export interface PathStep extends TimeRange {
  spend: Spend
}

export interface DecidingPath {
  requests: SentRequest[]
  /** They cover the story from its start to its end, each instant once. */
  steps: PathStep[]
  slowest: FrameScript | null
}

type TimedScript = TimeRange & { script: FrameScript }

function chainOf(
  { app }: RecordingData,
  root: RootRow,
  { end, writes }: Result,
  reach: Reach,
): SentRequest[] {
  const endOf = (sent: SentRequest): EpochMilliseconds => endOfRequest(sent) ?? reach(sent.row)
  // A root that shares another's request, as a deduplicated read does, knows it only from its writes.
  const awaited = app.request(writes.findLast(({ afterRequest }) => afterRequest !== null)?.afterRequest)
  const candidates = root.requests.filter((sent) => endOf(sent) <= end)
  const chain = new Map<unknown, SentRequest>()
  let link = awaited ?? highest(candidates, 1, endOf).at(0)
  for (
    ;
    link && !chain.has(link.request) && endOf(link) > root.start;
    link = app.request(link.request.afterRequest)
  )
    chain.set(link.request, link)
  return [...chain.values()].reverse()
}

/** The scripts that ran in a stretch of time, as far as the browser timed them. */
function scriptsIn({ app }: RecordingData, range: TimeRange): TimedScript[] {
  return app.frames
    .filter(({ start, duration }) => overlap(range, start, start + duration) > 0)
    .flatMap(({ start, scripts }) => scripts.map((script) => timedFrom(start, script)))
}

function timedFrom(origin: EpochMilliseconds, script: FrameScript): TimedScript {
  return { script, start: origin + script.offset, end: origin + script.offset + script.duration }
}

/** Of the scripts that are known by a line of the app's, the one that has most of the path's script time. */
function slowestOf(scripts: TimedScript[], steps: PathStep[]): FrameScript | null {
  const scripted = steps.filter(({ spend }) => spend === 'script')
  const timeOf = ({ start, end }: TimeRange): Milliseconds =>
    scripted.reduce((sum, step) => sum + overlap(step, start, end), 0)
  const least = timeOf({ start: -Infinity, end: Infinity }) / 3
  const named = scripts.filter(
    (one) => one.script.source && !GENERATED.test(one.script.source.file) && timeOf(one) > least,
  )
  return highest(named, 1, timeOf).at(0)?.script ?? null
}

function spendOf({ kind }: Activity): Spend {
  if (kind === 'provoked') return kind
  if (kind === 'main-thread') return 'script'
  return kind === 'backoff' || kind === 'paused' ? 'waiting' : 'network'
}

/** The chain of requests that the result waited for, and where the time along it went. */
export function decidingPath(data: RecordingData, root: RootRow, result: Result, reach: Reach): DecidingPath {
  const whole = { start: root.start, end: result.end }
  const requests = chainOf(data, root, result, reach)
  const scripts = scriptsIn(data, whole)
  const spent = (spend: Spend, { start, end }: TimeRange): PathStep => ({ spend, start, end })
  const { inputDelay = 0, handlerTime = 0, toPaint = 0 } = root.timing ?? {}
  const [handled, returned] = [whole.start + inputDelay, whole.start + inputDelay + handlerTime]

  const lines = requests.map((sent) => requestLineOf(sent, reach))
  const gaps = [...lines, { start: whole.end }].map(({ start: end }, index) => {
    const start = lines[index - 1]?.end ?? returned
    const isTimed = requests[index]?.request.afterTimer
    return spent(isTimed || end - start > LONGEST_UNSEEN_SCRIPT ? 'waiting' : 'script', { start, end })
  })
  const layers = [
    ...gaps,
    spent('paint', { start: returned, end: whole.start + toPaint }),
    ...longFramesIn(data, whole).map((frame) => spent('paint', frame)),
    ...scripts.map((script) => spent('script', script)),
    ...root.instructions.flatMap(pauseLayers).map((pause) => spent('waiting', pause)),
    ...lines.map((line) => spent('network', line)),
    ...networkLayers(data, requests).map((layer) => spent(spendOf(layer.activity), layer)),
    spent('script', { start: handled, end: returned }),
    spent('input', { start: whole.start, end: handled }),
  ]

  const steps: PathStep[] = []
  for (const { layer, start, end } of topmost(layers, whole)) {
    const previous = steps.at(-1)
    if (previous?.spend === layer.spend) previous.end = end
    else steps.push({ spend: layer.spend, start, end })
  }
  const handlers = root.timing?.scripts.map((script) => timedFrom(root.start, script)) ?? []
  return { requests, steps, slowest: slowestOf([...handlers, ...scripts], steps) }
}
