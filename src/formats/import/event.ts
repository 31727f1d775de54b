import type { CPUEvent } from '../../model/events'
import { isRecord, MAX_TIME, numberOf, otherUnitOf, quoted, timeOf } from '../reading/spellings'
import type { Warnings } from '../reading/warnings'

export type TimedEvent = Partial<CPUEvent> & Pick<CPUEvent, 'eventType' | 'timestamp'>

const NAMES = [
  'eventId',
  'instructionId',
  'instructionType',
  'correlationId',
  'pipelineStage',
  'instructionStatus',
] as const

/** The numbers in payloads that figures are computed from. */
const PAYLOAD_NUMBERS = new Map<string, string[]>([
  ['instruction.created', ['slots', 'pipeline']],
  ['instruction.committed', ['retryCount']],
  ['instruction.failed', ['retryCount']],
  ['scheduler.conflict_detected', ['waitTime']],
  ['scheduler.instruction_dequeued', ['waitTime']],
  ['network.response_received', ['status', 'latency', 'size']],
  ['network.phase', ['attempt', 'waitNs', 'connectionGeneration']],
])

/** The event that a record holds, or why it holds none. Numbers in an `exact` file are taken as they are. */
export function eventFrom(record: unknown, exact: boolean, warnings: Warnings): TimedEvent | string {
  const { words } = warnings
  if (!isRecord(record)) return words.notAnEvent(quoted(record, words))
  const { eventType, timestamp } = record
  if (typeof eventType !== 'string' || (!eventType && !exact)) return words.noEventType
  if (timestamp === undefined) return words.noTimestamp
  const isAsGiven = exact && typeof timestamp === 'number' && Math.abs(timestamp) <= MAX_TIME
  const time = isAsGiven ? timestamp : timeOf(timestamp, warnings)
  if (time === undefined) return words.badTimestamp(quoted(timestamp, words))
  const unit = isAsGiven && otherUnitOf(time)
  if (unit) warnings.note(words.unitKept(words[unit.name]))
  record.timestamp = time
  for (const name of NAMES) {
    const value = record[name]
    if (value === null) record[name] = undefined
    else if (typeof value === 'object') return words.notText(name, quoted(value, words))
  }
  if (!isAsGiven) respell(record, eventType, warnings)
  return record as TimedEvent
}

function respell(event: Record<string, unknown>, eventType: string, warnings: Warnings): void {
  const { payload, metadata } = event
  asNumbers(event, ['latency', 'duration'])
  if (isRecord(metadata)) asNumbers(metadata, ['priority', 'retryCount'])
  if (!isRecord(payload)) return
  asNumbers(payload, PAYLOAD_NUMBERS.get(eventType) ?? [])
  // The stage times of `front-cpu`.
  const { timestamps } = payload
  if (!isRecord(timestamps) || !eventType.startsWith('instruction.')) return
  for (const stage of ['IF', 'SCH', 'EX', 'RES', 'WB']) {
    const time = timeOf(timestamps[stage], warnings)
    if (time !== undefined) timestamps[stage] = time
  }
}

function asNumbers(record: Record<string, unknown>, keys: readonly string[]): void {
  for (const key of keys)
    if (typeof record[key] === 'string') record[key] = numberOf(record[key]) ?? record[key]
}
