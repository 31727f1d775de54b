import type { EpochMilliseconds } from '../../model/clock'
import { reachOf } from '../../analysis/network/request-time'
import type { RecordingData } from '../../recording/recording-data'
import type { AttemptRow, RequestRow } from '../../recording/request-row'
import type { InstructionRow } from '../../recording/row'
import { type CarriedTraits, carriedTraitsOf } from '../request-traits'

/** One try of a request on the wire, as a browser's network log would list it. */
export interface Exchange {
  request: RequestRow
  attempt: AttemptRow | null
  start: EpochMilliseconds
  /** For one that is unfinished, as far as its instruction reaches. */
  end: EpochMilliseconds
  /** The request's response or error is that of this try. */
  isDecisive: boolean
  url: URL | null
  status: number | null
  error: string | null
  traits: CarriedTraits
}

/** Together they reach from a request's sending to its end, however little of that its phases cover. */
export function exchangesOf(data: RecordingData, row: InstructionRow): Exchange[] {
  return row.requests.flatMap((request) => {
    const { attempts } = request
    const decisive = attempts.findLast(({ terminal }) => terminal === 'COMPLETED') ?? attempts.at(-1) ?? null
    return (decisive ? attempts : [null]).map((attempt, index): Exchange => {
      const isDecisive = attempt === decisive
      const start = attempt && index > 0 ? attempt.start : Math.min(request.start, attempt?.start ?? Infinity)
      // A response is recorded with its headers, and its body may still be coming.
      const isStreaming = attempt?.end === null && row.end === null
      const ended = isStreaming ? null : (attempt?.end ?? request.end)
      const end = Math.max(start, ended ?? reachOf(data, row), (isDecisive && request.end) || -Infinity)
      const base = attempt?.origin && URL.canParse(attempt.origin) ? attempt.origin : undefined
      const traits = carriedTraitsOf(request, ended === null && row.end === null, end)
      return {
        request,
        attempt,
        start,
        end,
        isDecisive,
        url: request.url !== null && URL.canParse(request.url, base) ? new URL(request.url, base) : null,
        status: (isDecisive && request.status) || null,
        error: attempt?.error ?? (isDecisive ? request.error : null),
        // A try that was given up is not the app sending the same thing twice.
        traits: isDecisive ? traits : { type: traits.type, read: traits.read, replay: true },
      }
    })
  })
}

export function reloadAfter(data: RecordingData, row: InstructionRow): EpochMilliseconds | undefined {
  if (row.end !== null) return undefined
  const last = data.lastEventTime(row)
  return data.state.marks.find(({ kind, time }) => kind === 'reload' && time > last)?.time
}
