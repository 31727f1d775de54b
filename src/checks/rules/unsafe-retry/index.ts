import type { EpochMilliseconds } from '../../../model/clock'
import { NETWORK_PHASES, type NetworkPhase } from '../../../model/trace-event'
import type { RecordingData } from '../../../recording/recording-data'
import { isRead, isRefusal } from '../../../recording/request-meaning'
import { type AttemptRow, phaseTime, type RequestRow } from '../../../recording/request-row'
import type { InstructionRow } from '../../../recording/row'
import { Field } from '../../../recording/segment/format'
import { isPlainObject } from '../../../model/value-text'
import { keyOf, MAX_NEIGHBOURS, positionsOfType } from '../../access'
import type { Fault, EvidenceStep } from '../../fault'
import { type Inspectors, type Rule, type Scene } from '../../rule'
import { byTheApp } from './by-the-app'

const UNSAFE_METHOD = /^(POST|PATCH)$/i
const IDEMPOTENCY_KEY = /^(x-)?idempotency-key$/i
const BEFORE_SENDING: readonly string[] = NETWORK_PHASES.slice(0, NETWORK_PHASES.indexOf('SEND'))
const FROM_SENDING = NETWORK_PHASES.slice(NETWORK_PHASES.indexOf('SEND'))
const MAX_SENDS_SHOWN = 4
const MAX_URL_LENGTH = 120

interface Send {
  time: EpochMilliseconds
  failedAt?: EpochMilliseconds
}

interface SentEvent extends Send {
  requestId: unknown
  target: string
  /** `harmless`: it never left, or the server refused it. `doubtful`: the server may have applied it. */
  outcome: 'unanswered' | 'succeeded' | 'harmless' | 'doubtful'
  hasKey: boolean
}

const isUnsafe = (request: RequestRow): boolean =>
  request.idempotent === null
    ? UNSAFE_METHOD.test(request.method ?? '') && !isRead(request)
    : !request.idempotent

export const unsafeRetry: Rule = {
  kind: 'unsafe-retry',
  severity: 'error',
  lacks({ requests, networkLog, roots }) {
    if (networkLog) return { missing: 'retries' }
    return requests || roots ? undefined : { missing: 'requests' }
  },
  inspect,
}

function inspect(scene: Scene): Inspectors {
  const { data } = scene
  const resent = byTheApp(scene, isUnsafe)
  return {
    row(row) {
      if (row.kind === 'request' && row.rootId !== null) return resent(row)
      // The requests of an instruction that ran twice belong to that finding.
      if (row.endings > 1) return undefined
      const mayRepeat = row.requests.length > 1 || (row.retryCount ?? 0) > 0
      let events: SentEvent[] | undefined
      for (const request of row.requests.slice(0, MAX_NEIGHBOURS)) {
        if (!(mayRepeat || request.sends > 1 || request.attempts.length > 1) || !isUnsafe(request)) continue
        const target = `${request.method} ${request.url}`
        const own = (events ??= readSends(data, row)).filter((event) => event.target === target)
        const fault = own.some(({ hasKey }) => hasKey) ? undefined : judge(row, request, own)
        if (fault) return fault
      }
      return undefined
    },
  }
}

function judge(row: InstructionRow, request: RequestRow, events: SentEvent[]): Fault | undefined {
  // A transport tells an attempt's status in its error, or in a response of that attempt's own.
  const wasRefused = ({ error }: AttemptRow, index: number): boolean =>
    index < request.attempts.length - 1 &&
    (isRefusal(Number(/\bHTTP (\d{3})\b/.exec(error ?? '')?.[1])) || events[index]?.outcome === 'harmless')
  const sent = request.attempts.filter(
    (attempt, index) => mayHaveBeenSent(attempt) && !wasRefused(attempt, index),
  )
  const traced = sent.map(({ start, end, terminal }): Send => ({
    time: start,
    failedAt: (terminal === 'FAILED' && end) || undefined,
  }))
  if (traced.length > 1) return describe(row, request, traced)

  const retries = row.retryCount ?? 0
  const first = events.findIndex((event, index) => {
    const next = events.at(index + 1)
    if (!next || event.outcome === 'harmless') return false
    if (event.requestId !== undefined && event.requestId === next.requestId) return true
    // With ids of their own, requests that overlap are parallel; after a success, the next is a new one.
    const failedFirst = event.outcome === 'doubtful' && (event.failedAt ?? Infinity) <= next.time
    if (failedFirst || (event.outcome === 'unanswered' && retries > 0)) return true
    return event.requestId === undefined && (event.outcome !== 'succeeded' || retries > 0)
  })
  if (first >= 0) return describe(row, request, events.slice(first))

  // Its source counts retries without recording them.
  const isOnlyCounted = retries > 0 && row.requests.length === 1 && request.attempts.length === 0
  if (!isOnlyCounted || events.length !== 1 || events[0].outcome === 'harmless') return undefined
  const fault = describe(row, request, events)
  return { ...fault, facts: { ...fault.facts, times: retries + 1 }, inferred: true }
}

function mayHaveBeenSent(attempt: AttemptRow): boolean {
  const { terminal, failedPhase, open } = attempt
  const reached = (phase: NetworkPhase): boolean =>
    phase === failedPhase || phase === open?.phase || phaseTime(attempt, phase) !== null
  return (
    terminal === 'COMPLETED' ||
    // Nothing tells how far it got.
    (terminal === 'FAILED' && !NETWORK_PHASES.some(reached)) ||
    FROM_SENDING.some(reached)
  )
}

/** Rows keep only how a request ended at last, so each send and its outcome come from the events. */
function readSends(data: RecordingData, row: InstructionRow): SentEvent[] {
  const sends: SentEvent[] = []
  const types = ['network.request_sent', 'network.response_received', 'network.error']
  for (const position of positionsOfType(data, row, ...types).slice(0, 2 * MAX_NEIGHBOURS)) {
    const payload = data.table.field(position, Field.Payload)
    const [time, type] = [data.table.time(position), data.table.eventType(position)]
    const requestId = keyOf(payload, 'requestId') ?? undefined
    if (type === 'network.request_sent') {
      const headers = keyOf(payload, 'headers')
      const hasKey = isPlainObject(headers) && Object.keys(headers).some((name) => IDEMPOTENCY_KEY.test(name))
      const text = (key: string): unknown =>
        typeof keyOf(payload, key) === 'string' ? keyOf(payload, key) : null
      sends.push({
        time,
        requestId,
        target: `${text('method')} ${text('url')}`,
        outcome: 'unanswered',
        hasKey,
      })
      continue
    }
    const send = sends.findLast(
      (sent) => sent.outcome === 'unanswered' && (requestId === undefined || sent.requestId === requestId),
    )
    if (!send) continue
    send.outcome = type === 'network.error' ? outcomeOfError(payload) : outcomeOfResponse(payload)
    if (send.outcome !== 'succeeded') send.failedAt = time
  }
  return sends
}

function outcomeOfError(payload: unknown): SentEvent['outcome'] {
  const phase = keyOf(payload, 'phase')
  return typeof phase === 'string' && BEFORE_SENDING.includes(phase.toUpperCase()) ? 'harmless' : 'doubtful'
}

function outcomeOfResponse(payload: unknown): SentEvent['outcome'] {
  const status = keyOf(payload, 'status')
  if (typeof status !== 'number' || status <= 0) return 'doubtful'
  return status < 300 ? 'succeeded' : isRefusal(status) ? 'harmless' : 'doubtful'
}

function describe(row: InstructionRow, { method, url }: RequestRow, sends: Send[]): Fault {
  return {
    variant: 'resent',
    rows: [row],
    resource: row.resources.at(0),
    facts: { request: `${method ?? ''} ${url?.slice(0, MAX_URL_LENGTH) ?? ''}`.trim(), times: sends.length },
    moments: sends.slice(0, MAX_SENDS_SHOWN).flatMap(({ time, failedAt }, index): EvidenceStep[] => {
      const sent: EvidenceStep =
        index === 0 ? { row, time, step: 'sent' } : { row, time, step: 'sentAgain', fault: true }
      return failedAt === undefined ? [sent] : [sent, { row, time: failedAt, step: 'sendFailed' }]
    }),
  }
}
