import type { EpochMilliseconds } from '../../model/clock'
import type { SentRequest, WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { TimeRange } from '../../recording/scope'
import { reachIn } from '../shared/instants'
import { type RequestLine, requestLineOf, type WriteLine, writeLineOf } from './refs'

export interface RaceLane {
  write: WriteLine
  /** The request whose reply it wrote or, for an optimistic update, the one that was to confirm it. */
  request: RequestLine | null
  /** The same root's earlier write to the place, which a rollback undoes. */
  earlier: WriteLine | null
}

export interface Race {
  older: RaceLane
  newer: RaceLane
  wrong: TimeRange
  /** What ended that; with `nothing` it stood for as long as was recorded. */
  endedBy: 'write' | 'reload' | 'nothing'
}

function requestOf({ app }: RecordingData, { afterRequest, root, time }: WriteRow): SentRequest | undefined {
  return app.request(afterRequest) ?? root?.requests.find(({ request }) => (request.end ?? Infinity) >= time)
}

/** `wrong` is the write at fault, and `overwritten` the one that should have stood. */
export function raceOf(data: RecordingData, wrong: WriteRow, overwritten: WriteRow): Race {
  const reach = reachIn(data)
  const { writes } = wrong.place
  function laneOf(write: WriteRow): RaceLane {
    const sent = requestOf(data, write)
    const earlier = write.root?.writes.findLast(
      (other) => other.place === write.place && other.time < overwritten.time && !other.is('unchanged'),
    )
    return {
      write: writeLineOf(data, write),
      request: sent ? requestLineOf(sent, reach) : null,
      earlier: earlier && write === wrong ? writeLineOf(data, earlier) : null,
    }
  }
  const position = writes.indexOf(wrong)
  const next = writes.find((write, index) => index > position && !write.is('unchanged'))
  const reload = data.state.marks.find(({ kind, time }) => kind === 'reload' && time > wrong.time)
  const end: EpochMilliseconds = next?.time ?? reload?.time ?? Math.max(wrong.time, data.seenUntil())
  return {
    older: laneOf(wrong),
    newer: laneOf(overwritten),
    wrong: { start: wrong.time, end },
    endedBy: next ? 'write' : reload ? 'reload' : 'nothing',
  }
}
