import { version } from '../../../../package.json'
import type { EpochMilliseconds } from '../../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import type { Output } from './output'
import type { Selected } from './selected'
import { type Attributes, type SpanNode, spanTreeOf } from './span-tree'

const SpanKind = { Internal: 1, Client: 3 } as const
const STATUS_ERROR = 2

/** An `ExportTraceServiceRequest` in OTLP/JSON, which can be posted as it is to `/v1/traces`. */
export async function writeOtlp(selected: Selected, output: Output): Promise<void> {
  const [opening, closing] = otlpEnvelope()
  output.write(opening)
  await output.each(selected.rows(), (row) => {
    for (const span of otlpSpans(selected.data, row)) output.element(span)
  })
  output.write(`\n${closing}\n`)
}

/** The text before and after the list of spans. */
export function otlpEnvelope(serviceName?: string): [string, string] {
  const attributes = JSON.stringify(keyValues({ 'service.name': serviceName || 'frontcpu' }))
  const scope = JSON.stringify({ name: 'frontcpu-devtools', version })
  return [
    `{"resourceSpans":[{"resource":{"attributes":${attributes}},"scopeSpans":[{"scope":${scope},"spans":[`,
    ']}]}]}',
  ]
}

/** The JSON of each span. Ids follow from the instruction's, so a link finds a span that was sent apart. */
export function otlpSpans(data: RecordingData, row: InstructionRow): string[] {
  const { traceId, spanId: rootId } = contextOf(row)
  const spans: string[] = []
  const add = (node: SpanNode, spanId: string, more: object): void => {
    const span = {
      traceId,
      spanId,
      name: wellFormed(node.name),
      kind: node.kind === 'request' ? SpanKind.Client : SpanKind.Internal,
      startTimeUnixNano: nanoseconds(node.start),
      endTimeUnixNano: nanoseconds(node.end),
      attributes: keyValues(node.attributes),
      status: node.error === null ? { code: 0 } : { code: STATUS_ERROR, message: wellFormed(node.error) },
      ...more,
    }
    spans.push(JSON.stringify(span))
    node.children.forEach((child, index) =>
      add(child, hexId(`${spanId}/${index}`, 2), { parentSpanId: spanId }),
    )
  }
  add(spanTreeOf(data, row), rootId, { events: optimisticEvents(row), links: linksOf(data, row) })
  return spans
}

/** Instructions that share a correlation id are one trace. */
function contextOf({ id, correlationId }: InstructionRow): { traceId: string; spanId: string } {
  return { traceId: hexId(correlationId || id, 4), spanId: hexId(id, 2) }
}

function linksOf(data: RecordingData, row: InstructionRow): object[] {
  return row.conflicts.flatMap(({ blockers, resources }) =>
    blockers.flatMap((id) => {
      const blocker = data.row(id)
      const attributes = keyValues({ 'frontcpu.link': 'blocked_by', 'frontcpu.resources': resources })
      return blocker ? { ...contextOf(blocker), attributes } : []
    }),
  )
}

function optimisticEvents({ appliedAt, rolledBackAt, rollbackReason }: InstructionRow): object[] {
  const event = (name: string, time: EpochMilliseconds | null, attributes: Attributes): object[] =>
    time === null ? [] : [{ name, timeUnixNano: nanoseconds(time), attributes: keyValues(attributes) }]
  return [
    ...event('optimistic.applied', appliedAt, {}),
    ...event('optimistic.rolled_back', rolledBackAt, { 'frontcpu.rollback.reason': rollbackReason }),
  ]
}

/** Nanoseconds since 1970 are past what a double holds exactly. An epoch time is good to the microsecond. */
function nanoseconds(time: EpochMilliseconds): string {
  if (!(time > 0)) return '0'
  const whole = Math.floor(time)
  return String(BigInt(whole) * 1_000_000n + BigInt(Math.round((time - whole) * 1000) * 1000))
}

function keyValues(attributes: Attributes): object[] {
  const pairs: object[] = []
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) pairs.push({ key, value: anyValue(value) })
  }
  return pairs
}

/** Cutting a text can leave half an emoji, which is not the UTF-8 that protobuf requires of a string. */
const wellFormed = (text: string): string => text.replace(/\p{Cs}/gu, '\uFFFD')

function anyValue(value: NonNullable<Attributes[string]>): object {
  if (typeof value === 'string') return { stringValue: wellFormed(value) }
  if (typeof value === 'boolean') return { boolValue: value }
  if (typeof value !== 'number') return { arrayValue: { values: value.map(anyValue) } }
  return Number.isSafeInteger(value) ? { intValue: String(value) } : { doubleValue: value }
}

const MULTIPLIERS = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f]

/** Eight hex digits a word, never all zero. Web Crypto's hashes are asynchronous, and absent on plain HTTP. */
function hexId(text: string, words: number): string {
  let id = ''
  for (let word = 0; word < words; word++) {
    const multiplier = MULTIPLIERS[word]
    let hash = multiplier ^ words
    for (let at = 0; at < text.length + 2; at++) {
      hash = Math.imul(hash ^ (text.charCodeAt(at) || 0), multiplier)
      hash ^= hash >>> 15
    }
    id += (hash >>> 0 || 1).toString(16).padStart(8, '0')
  }
  return id
}
