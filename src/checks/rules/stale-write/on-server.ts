import type { SentRequest } from '../../../recording/app-rows'
import type { RecordingData } from '../../../recording/recording-data'
import { hasSucceeded } from '../../../recording/request-meaning'
import { isSameValue } from '../../../recording/written-values'
import { groupBy } from '../../../model/collections'
import { isPlainObject } from '../../../model/value-text'
import { MAX_NEIGHBOURS } from '../../access'
import type { Fault } from '../../fault'
import { remedyForRequest } from '../../library'
import { conflictsOf } from '../../races'
import { isTime } from '../../races/effect'
import type { Scene } from '../../rule'
import {
  anchorOf,
  bodyOf,
  headersOf,
  inspectTraffic,
  labelOf,
  requestTypeOf,
  rowsOf,
  trafficOf,
} from '../../traffic'

/** With one of these, the server can tell which save is the newer. */
const ORDERING_FIELD = /^_?(?:version|rev(?:ision)?|seq(?:uence)?|lock_?version|base_?version|etag)$/i

/** Two saves of one URL overlapped, and the older ended last. Only the server knows which it kept. */
export function onServer(scene: Scene): ReturnType<typeof inspectTraffic> {
  const { data } = scene
  const isNamedAlready = ({ request }: SentRequest): boolean => {
    const root = data.app.root(request.rootId)
    const conflicts = root ? conflictsOf(scene, root) : []
    return conflicts.some(({ late, isUndecided }) => late.reply?.request === request && !isUndecided)
  }

  return inspectTraffic(() => {
    const saves = trafficOf(scene).all.filter(
      ({ request, row }) =>
        (request.method === 'PUT' || request.method === 'PATCH') && row.resources.length === 0,
    )
    return [...groupBy(saves, ({ request }) => request.url).values()].flatMap((same) =>
      same.flatMap((older, index): [SentRequest, Fault][] => {
        const fault = judge(scene, older, same.slice(index + 1, index + MAX_NEIGHBOURS))
        return fault && !isNamedAlready(older) ? [[older, fault]] : []
      }),
    )
  })
}

function judge({ data, later }: Scene, older: SentRequest, following: SentRequest[]): Fault | undefined {
  const { end, provoked } = older.request
  if (end === null || !hasSucceeded(older.request) || provoked) return undefined
  const overlapping = following.filter(({ request }) => request.start < end)
  // The last to be sent has the last word, if it also ends last.
  for (const newer of overlapping.reverse()) {
    const field = contestedField(data, older, newer)
    if (field === undefined) continue
    if (newer.request.end === null) return later()
    if (!hasSucceeded(newer.request)) continue
    return newer.request.end < end && field !== null ? describe(data, older, newer, field) : undefined
  }
  return undefined
}

/** A field that the two give different values; '' for the whole body; null if they agree; undefined if they share none. */
function contestedField(
  data: RecordingData,
  older: SentRequest,
  newer: SentRequest,
): string | null | undefined {
  const [digest, otherDigest] = [older.request.bodyDigest, newer.request.bodyDigest]
  if (digest !== null && digest === otherDigest) return null
  const headers = headersOf(data, older.request)
  if (['if-match', 'if-unmodified-since', 'content-range', 'upload-offset'].some((name) => headers.has(name)))
    return null
  const [first, second] = [bodyOf(data, older), bodyOf(data, newer)]
  if (!isPlainObject(first) || !isPlainObject(second)) {
    const differ = digest !== null && otherDigest !== null
    return differ && older.request.method === 'PUT' ? '' : undefined
  }
  if (Object.keys(first).some((key) => ORDERING_FIELD.test(key) && first[key] !== second[key])) return null
  // A body with one of these keys says which record it is about, so different values mean different records.
  if (['id', 'key', 'field', 'path'].some((key) => !isSameValue(first[key], second[key]))) return undefined
  return fieldAmong(first, second)
}

function fieldAmong(
  first: Record<string, unknown>,
  second: Record<string, unknown>,
): string | null | undefined {
  let found: null | undefined
  for (const key of Object.keys(first)) {
    const [a, b] = [first[key], second[key]]
    // Each save may be stamped with its own time.
    if (!Object.hasOwn(second, key) || [a, b].every(isTime)) continue
    const inner = isPlainObject(a) && isPlainObject(b) ? fieldAmong(a, b) : isSameValue(a, b) ? null : ''
    if (typeof inner === 'string') return inner ? `${key}.${inner}` : key
    if (inner === null) found = null
  }
  return found
}

function describe(data: RecordingData, older: SentRequest, newer: SentRequest, field: string): Fault {
  const [end, newerEnd] = [older.request.end, newer.request.end] as number[]
  return {
    variant: field ? 'staleSave' : 'staleWholeSave',
    remedy: remedyForRequest(data, older.row, 'staleSave'),
    severity: 'warning',
    rows: rowsOf([older, newer]),
    anchor: anchorOf(older),
    type: requestTypeOf(older.request),
    callSource: older.request.callSource,
    facts: { request: labelOf(older.request), field, late: { ms: end - newerEnd } },
    inferred: true,
    moments: [
      { row: older.row, time: older.request.start, step: 'setOut' },
      { row: newer.row, time: newer.request.start, step: 'sentNewer' },
      { row: newer.row, time: newerEnd, step: 'saved' },
      { row: older.row, time: end, step: 'savedLast', fault: true },
    ],
  }
}
