import type { CallSource } from '../../model/call-source'
import type { EpochMilliseconds } from '../../model/clock'
import { isRecord, numberOf, quoted, recordOf, textOf } from '../reading/spellings'
import type { Warnings } from '../reading/warnings'
import { timeFromNanoseconds } from './nanoseconds'

interface Attributed {
  attributes: ReadonlyMap<string, unknown>
}

export interface OtlpSpan extends Attributed {
  traceId: string
  spanId: string
  parentSpanId: string | undefined
  name: string
  kind: (typeof KINDS)[number]
  start: EpochMilliseconds
  end: EpochMilliseconds | undefined
  /** Its status message, which may be empty; undefined unless it failed. */
  error: string | undefined
  events: (Attributed & { name: string; time: EpochMilliseconds })[]
  links: Attributed[]
  service: string | undefined
}

const KINDS = ['UNSPECIFIED', 'INTERNAL', 'SERVER', 'CLIENT', 'PRODUCER', 'CONSUMER'] as const
const LONGEST_ID = 64
const NO_ATTRIBUTES: Attributed['attributes'] = new Map()

/** The span that a record holds, or why it holds none. Protobuf's JSON allows each name in two spellings. */
export function otlpSpanFrom(
  record: unknown,
  service: string | undefined,
  { words }: Warnings,
): OtlpSpan | string {
  if (!isRecord(record)) return words.notASpan(quoted(record, words))
  const spanId = idOf(record.spanId ?? record.span_id)
  if (!spanId) return words.noSpanId
  const given = record.startTimeUnixNano ?? record.start_time_unix_nano
  const givenEnd = record.endTimeUnixNano ?? record.end_time_unix_nano ?? undefined
  const [start, end] = [timeFromNanoseconds(given), timeFromNanoseconds(givenEnd)]
  if (start === undefined) return words.badSpanTime(quoted(given, words))
  if (end === undefined && givenEnd !== undefined) return words.badSpanTime(quoted(givenEnd, words))
  const { code, message } = recordOf(record.status)
  const failed = numberOf(code) === 2 || code === 'STATUS_CODE_ERROR'
  const kind = KINDS.find(
    (name, number) => numberOf(record.kind) === number || record.kind === `SPAN_KIND_${name}`,
  )
  return {
    traceId: idOf(record.traceId ?? record.trace_id) ?? '',
    spanId,
    parentSpanId: idOf(record.parentSpanId ?? record.parent_span_id),
    name: textOf(record.name) ?? '',
    kind: kind ?? KINDS[0],
    start,
    end: end === undefined || (end === 0 && start > 0) ? undefined : Math.max(start, end),
    error: failed ? (textOf(message) ?? '') : undefined,
    attributes: attributesFrom(record.attributes),
    events: listOf(record.events).map((event) => ({
      name: textOf(event.name) ?? '',
      time: timeFromNanoseconds(event.timeUnixNano ?? event.time_unix_nano) ?? start,
      attributes: attributesFrom(event.attributes),
    })),
    links: listOf(record.links).map((link) => ({ attributes: attributesFrom(link.attributes) })),
    service,
  }
}

/** Hex, as the standard says, or the base64 of protobuf's general JSON, as Tempo answers. */
function idOf(value: unknown): string | undefined {
  const text = textOf(value)?.trim().slice(0, LONGEST_ID) ?? ''
  const id = /^(?:[a-z\d+/]{11}=|[a-z\d+/]{22}==)$/i.test(text)
    ? Array.from(atob(text), (sign) => sign.charCodeAt(0).toString(16).padStart(2, '0')).join('')
    : text.toLowerCase()
  return /^0*$/.test(id) ? undefined : id
}

function listOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : []
}

export function attributesFrom(given: unknown): Attributed['attributes'] {
  const pairs = listOf(given)
  if (pairs.length === 0) return NO_ATTRIBUTES
  return new Map(pairs.map(({ key, value }) => [textOf(key) ?? '', valueOf(value)]))
}

function valueOf(given: unknown): unknown {
  const [name, value] = Object.entries(recordOf(given)).at(0) ?? ['', null]
  if (name.startsWith('array')) return listOf(recordOf(value).values).map(valueOf)
  if (name.startsWith('kvlist')) return Object.fromEntries(attributesFrom(recordOf(value).values))
  if (name.startsWith('double')) return numberOf(value) ?? value
  // An integer that a double cannot hold keeps its digits.
  return name.startsWith('int') && Number.isSafeInteger(numberOf(value)) ? numberOf(value) : value
}

/** The first of these attributes that is a text; conventions have changed their names. */
export function textIn({ attributes }: Attributed, ...names: string[]): string | undefined {
  return names.map((name) => textOf(attributes.get(name))).find((text) => text !== undefined)
}

export function numberIn({ attributes }: Attributed, ...names: string[]): number | undefined {
  return names.map((name) => numberOf(attributes.get(name))).find((number) => number !== undefined)
}

export function textsIn({ attributes }: Attributed, name: string): string[] | undefined {
  const list = attributes.get(name)
  return Array.isArray(list) ? list.filter((item) => typeof item === 'string') : undefined
}

export function callSourceIn(span: OtlpSpan): CallSource | undefined {
  const file = textIn(span, 'code.file.path', 'code.filepath')
  const line = numberIn(span, 'code.line.number', 'code.lineno')
  const column = numberIn(span, 'code.column.number', 'code.column') ?? 1
  return file === undefined || line === undefined ? undefined : { file, line, column }
}
