import { version } from '../../../package.json'
import type { RootRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { hexHash } from '../hash'
import { nanosecondsOf } from '../otlp/nanoseconds'
import { type Attributes, type SpanEvent, withoutValues } from './app-events'
import { rootSpanOf, type SpanNode, spanTreeOf } from './span-tree'

interface SpanContext {
  traceId: string
  spanId: string
}

const SpanKind = { Internal: 1, Client: 3 } as const
const STATUS_ERROR = 2
const MAX_EVENTS = 1_000
/** The limit also ends a circle of parents, which a file may hold. */
const MAX_ANCESTORS = 200

export function otlpEnvelope(serviceName?: string): [string, string] {
  const attributes = JSON.stringify(keyValues({ 'service.name': serviceName || 'frontcpu' }))
  const scope = JSON.stringify({ name: 'frontcpu-devtools', version })
  return [
    `{"resourceSpans":[{"resource":{"attributes":${attributes}},"scopeSpans":[{"scope":${scope},"spans":[`,
    ']}]}]}',
  ]
}

/**
 * The JSON of each span. Ids follow from the instruction, so a parent or a link finds a span that was sent
 * apart. `root` is given where its span is sent too.
 */
export function otlpSpans(
  data: RecordingData,
  row: InstructionRow,
  { root, omitValues }: { root?: RootRow; omitValues?: true },
): string[] {
  const context = contextOf(data, row)
  const parent = parentOf(data, row)
  const above = parent ? contextOf(data, parent) : root && contextOfRoot(root)
  const isInSameTrace = above?.traceId === context.traceId
  const tree = spanTreeOf(data, row)
  if (omitValues) tree.events = tree.events?.map(withoutValues)
  return spansOf(tree, context, {
    ...(isInSameTrace && { parentSpanId: above.spanId }),
    links: [...linksOf(data, row), ...(above && !isInSameTrace ? [above] : [])],
  })
}

export function otlpRootSpans(data: RecordingData, root: RootRow): string[] {
  return spansOf(rootSpanOf(data, root), contextOfRoot(root), {})
}

function spansOf(node: SpanNode, { traceId, spanId }: SpanContext, more: object): string[] {
  const { events = [] } = node
  const span = {
    traceId,
    spanId,
    name: wellFormed(node.name),
    kind: node.kind === 'request' ? SpanKind.Client : SpanKind.Internal,
    startTimeUnixNano: nanosecondsOf(node.start),
    endTimeUnixNano: nanosecondsOf(node.end),
    attributes: keyValues(node.attributes),
    status: node.error === null ? { code: 0 } : { code: STATUS_ERROR, message: wellFormed(node.error) },
    ...(node.events && { events: events.slice(0, MAX_EVENTS).map(eventOf) }),
    ...(events.length > MAX_EVENTS && { droppedEventsCount: events.length - MAX_EVENTS }),
    ...more,
  }
  const below = node.children.flatMap((child, index) =>
    spansOf(child, { traceId, spanId: hexHash(`${spanId}/${index}`, 2) }, { parentSpanId: spanId }),
  )
  return [JSON.stringify(span), ...below]
}

function parentOf(data: RecordingData, row: InstructionRow): InstructionRow | undefined {
  return row.parentId === null || row.parentId === row.id ? undefined : data.row(row.parentId)
}

/** Instructions that share a correlation id are one trace, and a child is in its parent's. */
function contextOf(data: RecordingData, row: InstructionRow): SpanContext {
  let top = row
  for (let step = 0; step < MAX_ANCESTORS && parentOf(data, top); step++) top = parentOf(data, top) ?? top
  const isShared = top.correlationId !== '' && top.correlationId !== top.id
  return {
    traceId: hexHash(isShared ? top.correlationId : identityOf(top), 4),
    spanId: hexHash(identityOf(row), 2),
  }
}

/** Ids such as `har-1` recur from file to file, so the instruction's other fixed fields are part of its identity. */
function identityOf({ id, start, end, type, requests }: InstructionRow): string {
  // An entry of a HAR is whole from the first. A live instruction keeps its id as it goes on.
  const [request] = id.startsWith('har-') ? requests : []
  return `${id} ${start} ${type} ${request && [request.url, request.status, request.size, end]}`
}

function contextOfRoot({ id }: RootRow): SpanContext {
  return { traceId: hexHash(id, 4), spanId: hexHash(`root ${id}`, 2) }
}

function linksOf(data: RecordingData, row: InstructionRow): object[] {
  return row.conflicts.flatMap(({ blockers, resources }) =>
    blockers.flatMap((id) => {
      const blocker = data.row(id)
      const attributes = keyValues({ 'frontcpu.link': 'blocked_by', 'frontcpu.resources': resources })
      return blocker ? { ...contextOf(data, blocker), attributes } : []
    }),
  )
}

function eventOf({ name, time, attributes }: SpanEvent): object {
  return { name, timeUnixNano: nanosecondsOf(time), attributes: keyValues(attributes) }
}

function keyValues(attributes: Attributes): object[] {
  const pairs: object[] = []
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== null && value !== undefined) pairs.push({ key: wellFormed(key), value: anyValue(value) })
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
