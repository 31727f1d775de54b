import type { EpochMilliseconds } from '../../model/clock'
import type { RootRow } from '../../recording/app-rows'
import type { Position } from '../../recording/event-table'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { recordOf } from '../reading/spellings'
import { losslessJson } from '../tagged-values'

/** Those that are null or undefined were not recorded, and are left out. */
export type Attributes = Record<string, string | number | boolean | readonly string[] | null | undefined>

export interface SpanEvent {
  name: string
  time: EpochMilliseconds
  attributes: Attributes
}

const LONGEST_VALUE = 1_000
const WHERE_AND_WHY = /^(?:code\..*|frontcpu\.(?:place|placeId|source|rootId|afterRequest))$/
const TOLD = new Set([
  'state.write',
  'instruction.paused',
  'instruction.resumed',
  'instruction.retried',
  'provoke.applied',
])

export function spanEventsOf(data: RecordingData, row: InstructionRow): SpanEvent[] {
  const { appliedAt, rolledBackAt, rollbackReason } = row
  const at = (name: string, time: EpochMilliseconds | null, attributes: Attributes): SpanEvent[] =>
    time === null ? [] : [{ name, time, attributes }]
  return [
    ...at('optimistic.applied', appliedAt, {}),
    ...at('optimistic.rolled_back', rolledBackAt, { 'frontcpu.rollback.reason': rollbackReason }),
    ...data
      .positionsOf(row)
      .filter((position) => TOLD.has(data.table.eventType(position)))
      .map((position) => spanEventAt(data, position)),
  ]
}

export function spanEventAt(data: RecordingData, position: Position): SpanEvent {
  const { eventType, timestamp, payload } = data.event(position)
  const attributes = codeAttributes(data.cursorAt(position).callSource)
  for (const [key, value] of Object.entries(recordOf(payload))) {
    const isPlain = typeof value === 'boolean' || Number.isFinite(value)
    const text = isPlain || typeof value === 'string' ? String(value) : losslessJson(value)
    if (value === undefined) continue
    attributes[`frontcpu.${key}`] = isPlain
      ? (value as boolean | number)
      : text.slice(0, LONGEST_VALUE) + (text.length > LONGEST_VALUE ? '…' : '')
  }
  return { name: eventType, time: timestamp, attributes }
}

/** Leaves only a write's place and cause, since values are not sent to other tools. */
export function withoutValues(event: SpanEvent): SpanEvent {
  if (event.name !== 'state.write') return event
  const kept = Object.entries(event.attributes).filter(([key]) => WHERE_AND_WHY.test(key))
  return { ...event, attributes: Object.fromEntries(kept) }
}

/** By OpenTelemetry's conventions. */
export function codeAttributes(source: RootRow['callSource']): Attributes {
  if (!source) return {}
  const { file, line, column } = source
  return { 'code.file.path': file, 'code.line.number': line, 'code.column.number': column }
}

export function rootAttributes({ id, kind, target, trigger, timing }: RootRow): Attributes {
  return {
    'frontcpu.root.id': id,
    'frontcpu.root.kind': kind,
    'frontcpu.root.target': target || null,
    'frontcpu.root.trigger': trigger,
    'frontcpu.root.input_delay_ms': timing?.inputDelay,
    'frontcpu.root.handler_ms': timing?.handlerTime,
    'frontcpu.root.to_paint_ms': timing?.toPaint,
  }
}

export function rootEnd(data: RecordingData, root: RootRow): EpochMilliseconds {
  const painted = root.start + (root.timing?.toPaint ?? 0)
  return root.instructions.reduce(
    (end, row) => Math.max(end, data.endOf(row)),
    Math.max(root.lastActive, painted),
  )
}
