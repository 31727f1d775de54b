import { version } from '../../../package.json'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { type PhaseSpan, spansOf } from '../../recording/spans'
import { Field } from '../../recording/segment/format'
import { Picker } from '../../recording/segment/picker'
import { type Exchange, exchangesOf, reloadAfter } from '../export/exchanges'
import type { Output } from '../export/output'
import type { Selected } from '../export/selected'
import { isoTime, toMicrosecond } from '../export/units'
import { numberOf, recordOf, textOf } from '../reading/spellings'
import type { TimedPhase } from './har-entry'
import { HarMessages } from './write-messages'
import { entryParts, PAGE_ID } from './write-parts'
import { timingsOf } from './write-timings'

const SIZE = new Picker(['requestId', 'decodedSize'])

type RequestPayloads = Partial<Record<'sent' | 'response', Record<string, unknown>>> & {
  body?: unknown
  decodedSize?: number
}

/** One entry for each attempt of each request, and one for each socket. */
export async function writeHar(selected: Selected, output: Output): Promise<void> {
  const { data } = selected
  const all = selected.rows()
  const rows = all.filter(({ requests }) => requests.length > 0)
  const messages = new HarMessages(data, all)
  if (rows.length === 0 && messages.isEmpty) throw new Error(output.words.noRequests)
  const creator = { name: 'FrontCPU DevTools', version }
  // Firefox opens no HAR without a page.
  const page = { startedDateTime: isoTime(all[0].start), id: PAGE_ID, title: creator.name, pageTimings: {} }
  output.write(
    `{"log":${JSON.stringify({ version: '1.2', creator, pages: [page] }).slice(0, -1)},"entries":[`,
  )
  await output.each(rows, (row) => {
    const [payloads, spans] = [payloadsOf(data, row), spansOf(data, row)]
    for (const exchange of exchangesOf(data, row)) {
      const { request, attempt, traits } = exchange
      const own = {
        ...traits,
        reusedConnection: attempt?.reusedConnection ?? undefined,
        reloadedAt: reloadAfter(data, row),
        phases: ((attempt && spans.get(attempt)) ?? []).map((span) => phaseSpanOf(span, exchange)),
      }
      const entry = requestEntry(row, exchange, payloads.get(request.id) ?? payloads.get(null) ?? {})
      output.element(JSON.stringify({ ...entry, ...messages.fieldsOf(row), _frontcpu: own }))
    }
  })
  for (const entry of messages.entries()) output.element(JSON.stringify(entry))
  output.write('\n]}}\n')
}

function requestEntry(row: InstructionRow, exchange: Exchange, payloads: RequestPayloads): object {
  const { request, attempt, isDecisive, status, error, start } = exchange
  const { sent = {}, response = {}, body, decodedSize } = payloads
  const parts = entryParts({
    start,
    method: request.method ?? '',
    url: exchange.url?.href ?? request.url ?? '',
    protocol: attempt?.protocol,
    headers: sent.headers,
    body,
    status,
    error: error ?? (attempt?.terminal === 'CANCELED' ? 'Canceled' : undefined),
    ...(isDecisive && {
      responseHeaders: response.headers,
      size: request.size,
      decodedSize: numberOf(response.decodedSize) ?? decodedSize,
      encoding: textOf(response.encoding),
    }),
  })
  return {
    ...parts,
    ...timingsOf(exchange),
    _instructionId: row.id,
    _instructionType: row.type,
    _correlationId: row.correlationId,
    _attempt: attempt?.number,
    _source: attempt?.source ?? undefined,
    _resourceType: textOf(sent.resourceType),
    _kind: row.kind ?? undefined,
    _parentId: row.parentId ?? undefined,
    _rootId: request.rootId ?? row.rootId ?? undefined,
  }
}

function phaseSpanOf({ phase, start, end }: PhaseSpan, exchange: Exchange): TimedPhase {
  const from = Math.max(start, exchange.start)
  const length = end === null ? null : toMicrosecond(Math.max(0, end - from))
  return [phase, toMicrosecond(from - exchange.start), length]
}

function payloadsOf(data: RecordingData, row: InstructionRow): Map<string | null, RequestPayloads> {
  const payloads = new Map<string | null, RequestPayloads>()
  const add = (requestId: unknown, more: RequestPayloads): void => {
    const id = requestId === undefined || typeof requestId === 'object' ? null : String(requestId)
    payloads.set(id, { ...payloads.get(id), ...more })
  }
  for (const position of data.positionsOf(row)) {
    const type = data.table.eventType(position)
    if (type === 'network.phase') {
      const [requestId, decodedSize] = data.cursorAt(position).payload(SIZE)
      if (typeof decodedSize === 'number') add(requestId, { decodedSize })
    } else if (type === 'network.request_sent' || type === 'network.response_received') {
      const payload = recordOf(data.table.field(position, Field.Payload))
      add(payload.requestId, type === 'network.request_sent' ? { sent: payload } : { response: payload })
    }
  }
  if (row.kind === 'request')
    add(row.requests[0].id, {
      body: recordOf(recordOf(data.payloadOf(row, 'instruction.created')).payload).body,
    })
  return payloads
}
