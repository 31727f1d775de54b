import { foldPhase, type PhaseSpan } from './fold-phase'
import { foldRequestSent } from './fold-request'
import type { RecordingData } from './recording-data'
import type { AttemptRow } from './request-row'
import { InstructionRow } from './row'

export type { PhaseSpan }

/** The spans of each attempt of an instruction, by start. Rows keep only totals, so this reads its events. */
export function spansOf(data: RecordingData, row: InstructionRow): Map<AttemptRow, PhaseSpan[]> {
  const replay = new InstructionRow(row.id, row.index)
  const closed = new Map<AttemptRow, PhaseSpan[]>()
  const collect = (attempt: AttemptRow, span: PhaseSpan, replaces: boolean): void => {
    const spans = closed.get(attempt) ?? []
    if (replaces) spans[spans.findLastIndex(({ phase }) => phase === span.phase)] = span
    else spans.push(span)
    closed.set(attempt, spans)
  }
  for (const position of data.positionsOf(row)) {
    const event = data.cursorAt(position)
    if (event.type === 'network.phase') foldPhase(replay, event, collect)
    else if (event.type === 'network.request_sent') foldRequestSent(replay, event)
  }

  const result = new Map<AttemptRow, PhaseSpan[]>()
  const replayedById = new Map(replay.requests.toReversed().map((request) => [request.id, request]))
  for (const request of row.requests) {
    const replayed = replayedById.get(request.id)
    for (const attempt of request.attempts) {
      const twin = replayed?.attempts.find(({ number }) => number === attempt.number)
      const spans = (twin && closed.get(twin)) ?? []
      for (let open = attempt.open; open; open = open.next) {
        spans.push({ phase: open.phase, start: open.start, end: null, cutShort: false, error: null })
      }
      result.set(
        attempt,
        spans.sort((a, b) => a.start - b.start),
      )
    }
  }
  return result
}
