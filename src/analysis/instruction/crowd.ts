import type { SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { originOfUrl } from '../network/request-list'
import { requestEnd } from '../network/request-time'
import { countBy, highest } from '../../model/collections'
import type { Stretch } from './activities'

const MAX_TYPES = 3
/** A browser opens six connections to an origin, so fewer requests than this made nobody wait. */
const LEAST_CROWD = 5

export type Crowd = { type: string; count: number }[]

/** The requests to its server that were under way when its longest wait for a connection began. */
export function crowding(
  data: RecordingData,
  waiter: InstructionRow,
  layers: readonly Stretch[],
): SentRequest[] {
  const lengthIfQueued = ({ activity, start, end }: Stretch): number | null =>
    activity.kind === 'phase' && activity.phase === 'QUEUE' ? end - start : null
  const [wait] = highest(layers, 1, lengthIfQueued)
  if (wait?.activity.kind !== 'phase') return []
  const origin = originOfUrl(wait.activity.request.url)
  const isAhead = ({ row, request }: SentRequest): boolean =>
    request.start <= wait.start &&
    (requestEnd(row, request) ?? Infinity) > wait.start &&
    originOfUrl(request.url) === origin
  const ahead = data
    .rowsIn({ range: { start: wait.start, end: wait.start } })
    .filter((row) => row !== waiter && row.parentId !== waiter.id)
    .flatMap((row) => row.requests.map((request) => ({ row, request })))
    .filter(isAhead)
  return ahead.length < LEAST_CROWD ? [] : ahead
}

export function crowdOf(ahead: readonly SentRequest[]): Crowd {
  const counts = countBy(ahead, ({ row }) => row.type)
  return highest(counts, MAX_TYPES, ([, count]) => count).map(([type, count]) => ({ type, count }))
}
