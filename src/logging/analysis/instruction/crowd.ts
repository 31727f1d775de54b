import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { requestEnd } from '../network/request-trace'
import { countBy, highest } from '../shared/statistics'
import type { Stretch } from './activities'

const MOST_TYPES = 3
/** A browser opens six connections to an origin, so fewer requests than this made nobody wait. */
const LEAST_CROWD = 5

export type Crowd = { type: string; count: number }[]

const originOf = (url: string | null): string => /^[a-z][\w+.-]*:\/\/[^/?#]*/i.exec(url ?? '')?.[0] ?? ''

/** The requests that were ahead of it while it waited longest for a connection, by type. */
export function crowdAhead(data: RecordingData, waiter: InstructionRow, layers: readonly Stretch[]): Crowd {
  const lengthIfQueued = ({ activity, start, end }: Stretch): number | null =>
    activity.kind === 'phase' && activity.phase === 'QUEUE' ? end - start : null
  const [wait] = highest(layers, 1, lengthIfQueued)
  if (wait?.activity.kind !== 'phase') return []
  const origin = originOf(wait.activity.request.url)
  const types = data.rowsIn({ range: { start: wait.start, end: wait.start } }).flatMap((row) =>
    row === waiter || row.parentId === waiter.id
      ? []
      : row.requests
          .filter((request) => request.start <= wait.start && (requestEnd(row, request) ?? Infinity) > wait.start)
          .filter(({ url }) => originOf(url) === origin)
          .map((request) => request.type ?? row.type),
  )
  if (types.length < LEAST_CROWD) return []
  const counts = countBy(types, (type) => type)
  return highest(counts, MOST_TYPES, ([, count]) => count).map(([type, count]) => ({ type, count }))
}
