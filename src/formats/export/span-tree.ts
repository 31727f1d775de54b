import type { EpochMilliseconds } from '../../model/clock'
import { TIMED_STAGES } from '../../model/events'
import { reachOf } from '../../analysis/network/request-time'
import type { RootRow } from '../../recording/app-rows'
import { INSTRUCTION_FIELDS } from '../../recording/instruction-fields'
import { classOfText } from '../../recording/reason-class'
import type { RecordingData } from '../../recording/recording-data'
import { type InstructionRow, stageBoundaries } from '../../recording/row'
import { type PhaseSpan, spansOf } from '../../recording/spans'
import {
  type Attributes,
  codeAttributes,
  rootAttributes,
  rootEnd,
  type SpanEvent,
  spanEventAt,
  spanEventsOf,
} from './app-events'
import { type Exchange, exchangesOf, reloadAfter } from './exchanges'
import { toMicrosecond } from './units'

export interface SpanNode {
  kind: 'root' | 'instruction' | 'stage' | 'request' | 'phase'
  name: string
  start: EpochMilliseconds
  end: EpochMilliseconds
  error: string | null
  attributes: Attributes
  events?: SpanEvent[]
  children: SpanNode[]
}

const DEFAULT_PORTS = new Map([
  ['http:', 80],
  ['https:', 443],
])

export function rootSpanOf(data: RecordingData, root: RootRow): SpanNode {
  return {
    kind: 'root',
    name: root.name,
    start: root.start,
    end: rootEnd(data, root),
    error: null,
    attributes: { ...rootAttributes(root), ...codeAttributes(root.callSource) },
    events: root.writes
      .filter((write) => !write.instruction)
      .map((write) => spanEventAt(data, write.position)),
    children: [],
  }
}

/** An instruction, its stages if it is a pipeline's, the attempts of its requests under EX, and their phases. */
export function spanTreeOf(data: RecordingData, row: InstructionRow): SpanNode {
  const end = Math.max(row.start, reachOf(data, row))
  const at = (row.kind ?? 'dispatch') === 'dispatch' ? stageBoundaries(row, end) : null
  const stages = (at ? TIMED_STAGES : []).map((name, index): SpanNode => {
    const [start, end] = at?.slice(index) ?? []
    return {
      kind: 'stage',
      name,
      start,
      end,
      error: null,
      attributes: { 'frontcpu.stage': name },
      children: [],
    }
  })
  const phases = row.requests.length > 0 ? spansOf(data, row) : undefined
  const requests = exchangesOf(data, row).map((exchange) =>
    requestNode(exchange, (exchange.attempt && phases?.get(exchange.attempt)) ?? []),
  )
  const execute = stages.find(({ name }) => name === 'EX')
  if (execute) execute.children = requests
  const reached = stages.filter(
    (stage) => row.end !== null || stage.end > stage.start || stage.children.length > 0,
  )
  return {
    kind: 'instruction',
    name: row.type || row.id,
    start: row.start,
    end,
    error: row.status === 'failed' ? (row.error ?? '') : null,
    attributes: {
      ...instructionAttributes(row, data.app.root(row.rootId)),
      'frontcpu.instruction.reloaded_at': reloadAfter(data, row),
      ...codeAttributes(data.callSourceOf(row)),
    },
    events: spanEventsOf(data, row),
    children: execute ? reached : requests,
  }
}

const listed = (items: readonly string[]): readonly string[] | null => (items.length > 0 ? items : null)

function declaredAttributes(row: InstructionRow): Attributes {
  const attributes: Attributes = {}
  for (const { attribute, read } of Object.values(INSTRUCTION_FIELDS)) {
    if (!attribute) continue
    const value = read(row)
    attributes[attribute] = Array.isArray(value)
      ? listed(value)
      : typeof value === 'number'
        ? toMicrosecond(value)
        : value
  }
  return attributes
}

function instructionAttributes(row: InstructionRow, root: RootRow | undefined): Attributes {
  return {
    ...declaredAttributes(row),
    'frontcpu.root.target': root?.target || null,
    'frontcpu.instruction.unfinished': row.end === null || null,
    'frontcpu.instruction.partial': row.partial || null,
    'frontcpu.blocked_by': listed(row.conflicts.flatMap(({ blockers }) => blockers)),
    'frontcpu.rolled_back':
      row.appliedAt === null && row.rolledBackAt === null ? null : row.rolledBackAt !== null,
    'frontcpu.cancel.reason': row.status === 'cancelled' ? row.error : null,
    'error.type': row.status === 'failed' ? (row.reasonClass ?? '_OTHER') : null,
  }
}

/** Named and described by OpenTelemetry's conventions for an HTTP client. */
function requestNode(exchange: Exchange, spans: PhaseSpan[]): SpanNode {
  const { request, attempt, start, end, url, status, error, isDecisive, traits } = exchange
  const method = request.method?.toUpperCase()
  const isHttpError = status !== null && status >= 400
  const failure = attempt?.terminal === 'CANCELED' ? null : error
  const protocol = /^(?:h|http\/)([\d.]+)/i.exec(attempt?.protocol ?? '')?.[1]
  const phaseNode = ({ phase, ...span }: PhaseSpan): SpanNode => ({
    kind: 'phase',
    name: phase,
    start: Math.max(start, span.start),
    end: Math.max(start, span.start, span.end ?? end),
    error: span.error,
    attributes: {
      'frontcpu.phase': phase,
      'frontcpu.phase.unfinished': span.end === null || span.cutShort || null,
    },
    children: [],
  })
  return {
    kind: 'request',
    name: method || 'HTTP',
    start,
    end,
    error: failure ?? (isHttpError ? `HTTP ${status}` : null),
    attributes: {
      'http.request.method': method,
      'url.full': url?.href ?? request.url,
      'server.address': url?.hostname || null,
      'server.port': url && (Number(url.port) || DEFAULT_PORTS.get(url.protocol)),
      'http.response.status_code': status,
      'http.response.body.size': isDecisive ? request.size : null,
      'http.request.resend_count': attempt && attempt.number > 1 ? attempt.number - 1 : null,
      'network.protocol.version': protocol?.replace(/^([23])\.0$/, '$1'),
      'error.type': isHttpError ? String(status) : failure && (classOfText(failure) ?? '_OTHER'),
      'frontcpu.attempt.terminal': attempt?.terminal,
      'frontcpu.attempt.failed_phase': attempt?.failedPhase,
      'frontcpu.connection.reused': attempt?.reusedConnection,
      'frontcpu.source': attempt?.source,
      'frontcpu.cancel.reason': attempt?.terminal === 'CANCELED' ? error : null,
      'frontcpu.request.id': request.id,
      ...Object.fromEntries(
        Object.entries(traits).map(([name, value]) => [`frontcpu.request.${name}`, value]),
      ),
    },
    children: spans.map(phaseNode),
  }
}
