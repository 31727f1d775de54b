import type { EpochMilliseconds } from '../../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { AttemptRow, RequestRow } from '../../recording/request-row'
import type { InstructionRow } from '../../recording/row'

/** One try of a request on the wire, as a browser's network log would list it. */
export interface Exchange {
  request: RequestRow
  /** Null where no phases were recorded. */
  attempt: AttemptRow | null
  start: EpochMilliseconds
  /** For one that is unfinished, as far as its instruction reaches. */
  end: EpochMilliseconds
  /** The request's response or error is that of this try. */
  isDecisive: boolean
  /** Absolute, where the origin is known. */
  url: URL | null
  status: number | null
  error: string | null
}

export function exchangesOf(data: RecordingData, row: InstructionRow): Exchange[] {
  return row.requests.flatMap((request) => {
    const { attempts } = request
    const decisive = attempts.findLast(({ terminal }) => terminal === 'COMPLETED') ?? attempts.at(-1) ?? null
    return (decisive ? attempts : [null]).map((attempt): Exchange => {
      const isDecisive = attempt === decisive
      const start = attempt?.start ?? request.start
      const base = attempt?.origin && URL.canParse(attempt.origin) ? attempt.origin : undefined
      return {
        request,
        attempt,
        start,
        end: Math.max(start, attempt?.end ?? request.end ?? data.endOf(row)),
        isDecisive,
        url: request.url !== null && URL.canParse(request.url, base) ? new URL(request.url, base) : null,
        status: isDecisive && request.error === null ? request.status : null,
        error: attempt?.error ?? (isDecisive ? request.error : null),
      }
    })
  })
}
