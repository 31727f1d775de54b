import { INSTRUCTION_KINDS } from '../../model/app-events'
import type { EpochMilliseconds } from '../../model/clock'
import type { TimedEvent } from '../import/event'
import { LAST_SEEN } from '../import/made-events'
import { definedOf } from '../request-traits'
import { callSourceIn, numberIn, type OtlpSpan, textIn, textsIn } from './otlp-span'
import { ownRequestEvents } from './own-request'

type PlannedEvent = [
  eventType: string,
  time: EpochMilliseconds,
  payload?: object,
  fields?: Partial<TimedEvent>,
]

const ENDINGS = new Set<unknown>(['committed', 'failed', 'cancelled'])
const RESTORED = new Set(['instruction.paused', 'instruction.resumed', 'instruction.retried'])

export const ownIdOf = (span: OtlpSpan): string | undefined => textIn(span, 'frontcpu.instruction.id')

export function ownEvents(
  span: OtlpSpan,
  id: string,
  partsOf: (whole: OtlpSpan) => readonly OtlpSpan[],
): TimedEvent[] {
  const instructionType = textIn(span, 'frontcpu.instruction.type') ?? ''
  const ids = {
    instructionId: id,
    instructionType,
    correlationId: textIn(span, 'frontcpu.correlation.id') ?? '',
  }
  const parts = partsOf(span)
  const stages = new Map(parts.map((part) => [textIn(part, 'frontcpu.stage'), part]))
  const requests = parts.flatMap((part) => (part.attributes.has('frontcpu.stage') ? partsOf(part) : part))
  const toEvent = ([eventType, timestamp, payload = {}, fields]: PlannedEvent): TimedEvent => ({
    eventType,
    timestamp,
    ...ids,
    payload: definedOf(payload),
    ...fields,
  })
  return [
    ...[creation(span), ...scheduling(span, stages.get('SCH')), ...execution(span, stages)].map(toEvent),
    ...ownRequestEvents(requests, ids, partsOf),
    ...[...span.events.map(instant), ...ending(span)].map(toEvent),
  ].sort((a, b) => a.timestamp - b.timestamp)
}

function creation(span: OtlpSpan): PlannedEvent {
  if (span.attributes.has('frontcpu.instruction.partial'))
    return ['span.event', span.start, { name: 'start' }]
  const payload = {
    instructionType: textIn(span, 'frontcpu.instruction.type'),
    kind: INSTRUCTION_KINDS.find((kind) => kind === textIn(span, 'frontcpu.instruction.kind')),
    parentId: textIn(span, 'frontcpu.parent.id'),
    origin: textIn(span, 'frontcpu.origin'),
  }
  const metadata = definedOf({
    resourceIds: textsIn(span, 'frontcpu.resources'),
    tags: textsIn(span, 'frontcpu.tags'),
    priority: numberIn(span, 'frontcpu.priority'),
    retryCount: numberIn(span, 'frontcpu.retries'),
  })
  return ['instruction.created', span.start, payload, definedOf({ metadata, callSource: callSourceIn(span) })]
}

/** A stage that a cancelled instruction never reached is exported with no length, at its end. */
function isReached(span: OtlpSpan, time: EpochMilliseconds): boolean {
  const isCutShort = !['committed', 'failed'].includes(textIn(span, 'frontcpu.instruction.status') ?? '')
  return !isCutShort || time < (span.end ?? Infinity)
}

/** A wait for resources comes first, and then one for a slot. */
function scheduling(span: OtlpSpan, stage: OtlpSpan | undefined): PlannedEvent[] {
  if (!stage) return []
  const steps: PlannedEvent[] = []
  let time = stage.start
  for (const waitingFor of ['resource', 'slot']) {
    const waitTime = numberIn(span, `frontcpu.wait.${waitingFor}_ms`)
    const blockers = waitingFor === 'resource' ? textsIn(span, 'frontcpu.blocked_by') : undefined
    if (!waitTime && !blockers) continue
    steps.push(['scheduler.instruction_queued', time, { waitingFor }])
    if (blockers) {
      const resources = span.links.flatMap((link) => textsIn(link, 'frontcpu.resources') ?? [])
      const conflict = { conflictingInstructions: blockers, conflictingResources: [...new Set(resources)] }
      steps.push(['scheduler.conflict_detected', time, { ...conflict, waitTime: 0 }])
    }
    time = Math.min(stage.end ?? time, time + (waitTime ?? Infinity))
    if (!isReached(span, time)) return steps
    steps.push(['scheduler.instruction_dequeued', time, { waitingFor, waitTime }])
  }
  return [...steps, ['instruction.issued', time]]
}

function execution(span: OtlpSpan, stages: Map<string | undefined, OtlpSpan>): PlannedEvent[] {
  const [execute, respond, writeBack] = ['EX', 'RES', 'WB'].map((name) => stages.get(name))
  // Only a pipeline's instructions are exported with stages. The others run from their start.
  const kind = textIn(span, 'frontcpu.instruction.kind') ?? 'dispatch'
  if (!execute) return kind === 'dispatch' ? [] : [['instruction.executing', span.start]]
  const responded = writeBack?.start ?? respond?.end
  const steps: PlannedEvent[] = [['instruction.executing', execute.start]]
  if (responded !== undefined)
    steps.push([
      'instruction.responded',
      responded,
      {},
      { duration: responded - (respond?.start ?? responded) },
    ])
  return steps.filter(([, time]) => isReached(span, time))
}

/** Writes come back as plain notes: without their roots, the checks on writes would misjudge them. */
function instant(event: OtlpSpan['events'][number]): PlannedEvent {
  const { name, time, attributes } = event
  if (name === 'optimistic.applied') return [name, time]
  if (name === 'optimistic.rolled_back')
    return [name, time, { reason: textIn(event, 'frontcpu.rollback.reason') }]
  const fields = Object.fromEntries(
    [...attributes].map(([key, value]) => [key.replace('frontcpu.', ''), value]),
  )
  return RESTORED.has(name) ? [name, time, fields] : ['span.event', time, { name, attributes: fields }]
}

function ending(span: OtlpSpan): PlannedEvent[] {
  const status = textIn(span, 'frontcpu.instruction.status')
  if (span.end === undefined) return []
  if (!ENDINGS.has(status)) return [['span.event', span.end, LAST_SEEN]]
  const cause = {
    error: span.error,
    reason: textIn(span, 'frontcpu.cancel.reason'),
    reasonClass: textIn(span, 'frontcpu.reason'),
  }
  return [[`instruction.${status}`, span.end, status === 'committed' ? {} : cause]]
}
