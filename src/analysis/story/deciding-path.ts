import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { RootRow, SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { TimeRange } from '../../recording/scope'
import { type Activity, longFramesIn, networkLayers, pauseLayers } from '../instruction/activities'
import { topmost } from '../instruction/layers'
import type { Reach } from '../shared/instants'
import { highest } from '../../model/collections'
import { endOfRequest, requestLineOf } from './refs'

/** A longer gap in which no script was seen is a wait for something that was not recorded. */
const LONGEST_UNSEEN_SCRIPT: Milliseconds = 50
const LONGEST_DEBOUNCE: Milliseconds = 1000

export type Spend = 'input' | 'script' | 'network' | 'provoked' | 'waiting' | 'paint'

export interface PathStep extends TimeRange {
  spend: Spend
}

export interface DecidingPath {
  requests: SentRequest[]
  /** They cover the story from its start to its end, each instant once. */
  steps: PathStep[]
}

/** When its work was done. What a timer writes long after that, such as a toast going away, is no part of it. */
export function endOfStory(root: RootRow, reach: Reach): EpochMilliseconds {
  let end = root.start + (root.timing?.toPaint ?? 0)
  for (const rows of [root.instructions, root.senders])
    for (const row of rows) end = Math.max(end, reach(row))
  for (const write of root.writes)
    if (!write.is('afterTimer') || write.time - end <= LONGEST_DEBOUNCE) end = Math.max(end, write.time)
  return end
}

function chainOf({ app }: RecordingData, root: RootRow, reach: Reach): SentRequest[] {
  const endOf = (sent: SentRequest): EpochMilliseconds => endOfRequest(sent) ?? reach(sent.row)
  // A root that shares another's request, as a deduplicated read does, knows it only from its writes.
  const awaited = app.request(root.writes.findLast(({ afterRequest }) => afterRequest !== null)?.afterRequest)
  const chain = new Map<unknown, SentRequest>()
  let link = highest([...(awaited ? [awaited] : []), ...root.requests], 1, endOf).at(0)
  for (
    ;
    link && !chain.has(link.request) && endOf(link) > root.start;
    link = app.request(link.request.afterRequest)
  )
    chain.set(link.request, link)
  return [...chain.values()].reverse()
}

function spendOf({ kind }: Activity): Spend {
  if (kind === 'provoked') return kind
  if (kind === 'main-thread') return 'script'
  return kind === 'backoff' || kind === 'paused' ? 'waiting' : 'network'
}

/** The chain of requests that ended last, and where the time along it went. */
export function decidingPath(data: RecordingData, root: RootRow, reach: Reach): DecidingPath {
  const whole = { start: root.start, end: endOfStory(root, reach) }
  const requests = chainOf(data, root, reach)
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
    ...longFramesIn(data, whole).flatMap((frame) => (frame.script ? spent('script', frame) : [])),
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
  return { requests, steps }
}
