import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import { NETWORK_PHASES, TERMINALS } from '../model/trace-event'
import { Picker } from './segment/picker'
import type { EventCursor } from './event-cursor'
import { requestOf } from './fold-request'
import { AttemptRow, type OpenSpan, type RequestRow } from './request-row'
import type { InstructionRow } from './row'
import { appended, LOOK_BACK, recent } from './short-lists'

export interface PhaseSpan {
  phase: string
  start: EpochMilliseconds
  end: EpochMilliseconds | null
  /** A terminal closed it: it had no end edge. */
  cutShort: boolean
  error: string | null
}

/** Told of each span as it closes. A TTFB that `replaces` stands in for the attempt's previous one. */
export type SpanListener = (attempt: AttemptRow, span: PhaseSpan, replaces: boolean) => void

const EDGE = new Picker(['requestId', 'attempt', 'phase', 'edge', 'spanId'])
const CONNECTION = new Picker(['originKey', 'connectionGeneration', 'source'])
const RARE = new Picker(['waitNs', 'error', 'failedPhase', 'protocol', 'reusedConnection', 'timingHidden'])
const SEQUENCE = new Picker(['sequence'])
const PHASE_SLOTS = new Map<unknown, number>(NETWORK_PHASES.map((phase, slot) => [phase, slot]))
const TTFB_SLOT = NETWORK_PHASES.indexOf('TTFB')
const AWAITING_FIRST_BYTE = Symbol('awaiting the first byte')

export function foldPhase(row: InstructionRow, event: EventCursor, onSpan?: SpanListener): void {
  const edgeFields = event.payload(EDGE)
  const phase = edgeFields[2]
  const edge = edgeFields[3]
  const spanId = edgeFields[4] ?? phase
  if (typeof phase !== 'string') return
  const { time } = event
  const attempt = attemptOf(requestOf(row, edgeFields[0], event), edgeFields[1], event)

  const rare = event.payload(RARE)
  const error = event.text(rare[1])
  if (rare[3] !== undefined) attempt.protocol = event.text(rare[3])
  if (typeof rare[4] === 'boolean') attempt.reusedConnection = rare[4]
  if (rare[5] === true) attempt.timingHidden = true

  if (edge === 'START') {
    if (phase === 'READ') takeOpen(attempt, AWAITING_FIRST_BYTE)
    open(attempt, event.text(phase) ?? phase, spanId, time)
  } else if (edge === 'END') {
    const span = takeOpen(attempt, spanId)
    if (span) close(attempt, span, time, onSpan, false, error)
    if (phase === 'SEND' && error === null && attempt.end === null)
      open(attempt, 'TTFB', AWAITING_FIRST_BYTE, time)
  } else if (phase === 'TTFB') {
    const awaiting = takeOpen(attempt, AWAITING_FIRST_BYTE)
    const wait = typeof rare[0] === 'number' ? rare[0] / 1e6 : awaiting && time - awaiting.start
    if (wait !== null) firstByte(attempt, spanId, wait, event, onSpan)
  } else if (attempt.end === null) {
    attempt.terminal = TERMINALS.find((terminal) => terminal === phase) ?? null
    if (attempt.terminal === null) return
    attempt.end = time
    attempt.error = error
    attempt.failedPhase = event.text(rare[2])
    for (let span = attempt.open; span; span = attempt.open) {
      attempt.open = span.next
      close(attempt, span, time, onSpan, true, null)
    }
  }
}

function attemptOf(request: RequestRow, given: unknown, event: EventCursor): AttemptRow {
  const number = typeof given === 'number' ? given : 1
  let attempt = request.attempts.at(-1)
  if (attempt?.number !== number)
    attempt = recent(request.attempts).findLast((earlier) => earlier.number === number)
  const isNew = attempt === undefined
  if (!attempt) request.attempts = appended(request.attempts, (attempt = new AttemptRow(number, event.time)))
  // The connection is known only once the attempt has left the queue, so later edges say it again.
  if (isNew || attempt.open === null) {
    const fields = event.payload(CONNECTION)
    attempt.origin ??= event.text(fields[0])
    if (typeof fields[1] === 'number') attempt.generation = fields[1]
    attempt.source ??= event.text(fields[2])
  }
  return attempt
}

function open(attempt: AttemptRow, phase: string, spanId: unknown, start: EpochMilliseconds): void {
  const phaseSince = openIn(attempt, phase)?.phaseSince ?? start
  attempt.open = { phase, spanId, start, phaseSince, next: attempt.open }
}

function openIn(attempt: AttemptRow, phase: string): OpenSpan | null {
  for (let span = attempt.open, left = LOOK_BACK; span && left > 0; span = span.next, left--) {
    if (span.phase === phase) return span
  }
  return null
}

function takeOpen(attempt: AttemptRow, spanId: unknown): OpenSpan | null {
  let later: OpenSpan | null = null
  for (let span = attempt.open, left = LOOK_BACK; span && left > 0; later = span, span = span.next, left--) {
    if (span.spanId !== spanId) continue
    if (later) later.next = span.next
    else attempt.open = span.next
    return span
  }
  return null
}

function close(
  attempt: AttemptRow,
  { phase, start, phaseSince }: OpenSpan,
  end: EpochMilliseconds,
  onSpan: SpanListener | undefined,
  cutShort: boolean,
  error: string | null,
): void {
  const slot = PHASE_SLOTS.get(phase)
  if (slot !== undefined && !openIn(attempt, phase)) addTime(attempt, slot, end - phaseSince)
  onSpan?.(attempt, { phase, start, end, cutShort, error }, false)
}

function firstByte(
  attempt: AttemptRow,
  spanId: unknown,
  wait: Milliseconds,
  event: EventCursor,
  onSpan: SpanListener | undefined,
): void {
  const { time } = event
  // A correction has an earlier time than what it corrects, so after an import only its sequence tells which is which.
  const [sequence] = event.payload(SEQUENCE)
  const order = typeof sequence === 'number' ? sequence : event.position
  const replaces = attempt.firstByteSpan === spanId
  if (replaces && order < attempt.firstByteOrder) return
  addTime(attempt, TTFB_SLOT, replaces ? wait - attempt.firstByteWait : wait)
  attempt.firstByteSpan = spanId
  attempt.firstByteOrder = order
  attempt.firstByteWait = wait
  onSpan?.(attempt, { phase: 'TTFB', start: time - wait, end: time, cutShort: false, error: null }, replaces)
}

function addTime(attempt: AttemptRow, slot: number, time: Milliseconds): void {
  attempt.phaseTimes[slot] = (attempt.phaseTimes[slot] || 0) + time
}
