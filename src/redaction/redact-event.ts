// What an event's own structure says about secrets: a write's place, and an action's name.
import type { CopiedEvent } from '../model/events'
import { isOpaque, REDACTED, secrecyOf, SIGN_IN, wordsOf } from './names'
import type { Redactor } from './redactor'

type Fields = Record<string, unknown>

/** A payload's fields that hold the recorder's own words and ids. */
const OWN_FIELDS = new Set(
  'origin kind method phase failedPhase edge source rootKind trigger reasonClass waitingFor metric stage mode what fromReply requestId rootId parentId afterRequest placeId startedBy supersededBy'.split(
    ' ',
  ),
)
/** Those that hold names, which a short password may equal by chance. */
const NAME_FIELDS = new Set(['instructionType', 'type', 'place', 'within', 'originKey', 'protocol'])
/** Those that hold the app's values. A number in any other is a measurement. */
const APP_FIELDS = new Set(['before', 'after', 'payload', 'result', 'snapshot'])
/** The argument of an action with such a name says which secret it means, and is not the secret itself. */
const ONLY_REFERS =
  /(?:^|[./])(?:fetch|load|get|list|select|search|delete|remove|toggle|show|open|forgot|request)[^./]*$/i
const EMAIL = /^[^\s@]+@[^\s@]+\.[a-z]{2,}$/i

/** The event itself, if there is nothing to remove. Its values must be copies. */
export function redactEvent(event: CopiedEvent, redactor: Redactor): CopiedEvent {
  const own = (text: string | undefined): string | undefined => text && redactor.ownText(text)
  const labels = (value: unknown): unknown =>
    isFields(value)
      ? redactor.fields(value, '', (name, field) => redactLabel(name, field, redactor))
      : redactor.value(value)
  const { payload } = event
  const cleaned: CopiedEvent = {
    payload: isFields(payload) ? redactPayload(event, payload, redactor) : redactor.value(payload),
    eventId: own(event.eventId),
    eventType: redactor.ownText(event.eventType),
    instructionId: redactor.name(event.instructionId),
    instructionType: redactor.name(event.instructionType),
    correlationId: redactor.name(event.correlationId),
    pipelineStage: own(event.pipelineStage),
    instructionStatus: own(event.instructionStatus),
    latency: event.latency,
    duration: typeof event.duration === 'number' ? event.duration : redactor.value(event.duration),
    metadata: labels(event.metadata),
    callSource: labels(event.callSource),
    extra: redactor.value(event.extra),
  }
  for (const key in cleaned)
    if (!Object.is(cleaned[key as keyof CopiedEvent], event[key as keyof CopiedEvent])) return cleaned
  return event
}

/** Two tags or resources are not a name and its value, and a file's name holds no password. */
function redactLabel(name: string, value: unknown, redactor: Redactor): unknown {
  if (typeof value === 'number') return value
  if (name === 'file' && typeof value === 'string' && !/[?#@]/.test(value))
    return redactor.withoutPatterns(value)
  if (!Array.isArray(value) || (name !== 'tags' && name !== 'resourceIds')) return undefined
  const cleaned = value.map((item: unknown) =>
    typeof item === 'string' ? redactor.name(item) : redactor.value(item),
  )
  return cleaned.every((item, index) => Object.is(item, value[index])) ? value : cleaned
}

/** Undefined unless the event is a write. */
export function placeOf({ eventType, payload }: CopiedEvent): string | undefined {
  return eventType === 'state.write' && isFields(payload) && typeof payload.place === 'string'
    ? payload.place
    : undefined
}

function redactPayload(event: CopiedEvent, payload: Fields, redactor: Redactor): unknown {
  const { eventType, instructionType } = event
  if (eventType === 'instruction.created' && 'parameters' in payload)
    payload = withoutParameters(instructionType, payload, redactor)
  const place = placeOf(event)
  return redactor.fields(payload, '', (key, value) => {
    if (place !== undefined && redactor.mayBeSecret(place)) {
      if (key === 'before' || key === 'after') return redactor.at(place, value)
      if (key === 'changes' && Array.isArray(value)) return redactChanges(place, value, redactor)
    }
    if (key === 'payload' && eventType === 'instruction.created')
      return redactArguments(instructionType, value, redactor)
    if (key === 'result' && typeof value === 'string' && roleOf(instructionType))
      return isOpaque(value) || (roleOf(instructionType) === 'secret' && /\d/.test(value))
        ? redactor.hidden(value)
        : undefined
    if (typeof value === 'number' && !APP_FIELDS.has(key)) return value
    if (typeof value !== 'string') return undefined
    return OWN_FIELDS.has(key) && value.length < 24
      ? redactor.ownText(value)
      : NAME_FIELDS.has(key)
        ? redactor.name(value)
        : undefined
  })
}

/** Judges each argument as a field with its parameter's name. */
function withoutParameters(type: string, created: Fields, redactor: Redactor): Fields {
  const { parameters, ...rest } = created
  if (parameters === undefined) return rest
  if (typeof parameters !== 'string' || !/^[\p{L}\d_$.,[{]*$/u.test(parameters)) return created
  const names = parameters.split(',')
  const judge = (given: unknown, index: number): unknown =>
    redactor.secrecyOf(names[index] ?? '') === 'harmless'
      ? given
      : redactor.named(names[index], given, false, () => `${type} ${parameters}`)
  const { payload } = rest
  return {
    ...rest,
    payload: names.length > 1 && Array.isArray(payload) ? payload.map(judge) : judge(payload, 0),
  }
}

function redactChanges(place: string, changes: unknown[], redactor: Redactor): unknown[] {
  const cleaned = changes.map((change) =>
    isFields(change) ? redactor.fields(withSidesAt(place, change, redactor), '') : redactor.value(change),
  )
  return cleaned.every((change, index) => change === changes[index]) ? changes : cleaned
}

function withSidesAt(place: string, change: Fields, redactor: Redactor): Fields {
  for (const side of ['before', 'after']) {
    const cleaned = redactor.at(`${place}.${String(change.path)}`, change[side])
    if (!Object.is(cleaned, change[side])) change = { ...change, [side]: cleaned }
  }
  return change
}

/** What an action's own name, the last part of its type, says of its arguments. A request's path says nothing. */
export function roleOf(type: string): 'secret' | 'sign-in' | undefined {
  if (
    !/pass|pw|token|secret|key|otp|jwt|cred|log|sign|auth|unlock|register/i.test(type) ||
    type.includes(' ')
  )
    return undefined
  const name = type.split(/[./]/).at(-1) ?? ''
  return secrecyOf(name) === 'secret' ? 'secret' : SIGN_IN.test(wordsOf(name)) ? 'sign-in' : undefined
}

/** For where the parameters' names were not known: `setToken(…)`, and what follows the user in `login(…)`. */
function redactArguments(type: string, payload: unknown, redactor: Redactor): unknown {
  const role = roleOf(type)
  const args: unknown[] = Array.isArray(payload) ? payload : [payload]
  if (!role || args.includes(REDACTED)) return undefined
  const email = args.findIndex((given) => typeof given === 'string' && EMAIL.test(given.slice(0, 300)))
  if (email < 0 && role === 'sign-in' && /register/i.test(type)) return undefined
  const cleaned = args.map((given, index) => {
    if (typeof given !== 'string' || index === email) return given
    const isSecret = role === 'secret' ? !ONLY_REFERS.test(type) : index > Math.max(email, 0)
    return isSecret || isOpaque(given) ? redactor.hidden(given) : given
  })
  if (cleaned.every((given, index) => Object.is(given, args[index]))) return undefined
  return redactor.value(Array.isArray(payload) ? cleaned : cleaned[0])
}

function isFields(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null && Object.getPrototypeOf(value) === Object.prototype
}
