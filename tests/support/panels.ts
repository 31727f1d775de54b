import { instruction } from './recording'

const on = (resource) => ({ metadata: { resourceIds: [resource] } })
const happened = (steps) => steps.filter(([time]) => time !== undefined)

/** Takes `resource` at once. With no `end` it is still running. */
export const holder = (id, type, resource, start, end = undefined) =>
  instruction(
    id,
    type,
    ...happened([
      [start, 'created', {}, on(resource)],
      [start, 'issued'],
      [end, 'committed'],
    ]),
  )

/** Waits for `blocker`. With no `until` it still does. */
export function waiter(id, type, resource, blocker, { from, until = undefined, end = undefined }) {
  const conflict = { conflictingInstructions: [blocker], conflictingResources: [resource], waitTime: 0 }
  return instruction(
    id,
    type,
    ...happened([
      [from, 'created', {}, on(resource)],
      [from, 'scheduler.instruction_queued', { waitingFor: 'resource' }],
      [from, 'scheduler.conflict_detected', conflict],
      [until, 'scheduler.instruction_dequeued'],
      [until, 'issued'],
      [end, 'committed'],
    ]),
  )
}

/** Shows `shown` in place of `before` for `lasts` ms, then is rolled back for `error`, or commits with none. */
export function optimistic(id, type, at, { error = undefined, lasts = 50, before = {}, shown = {} } = {}) {
  const undone = { snapshot: before, error, changes: { before: shown, after: before } }
  return instruction(
    id,
    type,
    [at, 'created'],
    [at, 'optimistic.applied', { snapshot: before, changes: { before, after: shown } }],
    ...(error
      ? [
          [at + lasts, 'optimistic.rolled_back', undone],
          [at + lasts, 'failed', { error }],
        ]
      : [[at + lasts, 'committed']]),
  )
}

/**
 * One request that goes through `phases` in turn, each taking its number of ms. A phase of `null` ms stays
 * open. `ends` false leaves the instruction in flight.
 */
export function request(
  id,
  at,
  phases,
  { type = 'load', origin = 'https://api.test', ends = true, ...details } = {},
) {
  const steps = [
    [at, 'created'],
    [at, 'network.request_sent', { requestId: id, method: 'GET', url: `${origin}/${id}` }],
  ]
  const edge = (phase, kind, more = {}) => {
    const payload = {
      requestId: id,
      attempt: 1,
      phase,
      edge: kind,
      spanId: phase,
      originKey: origin,
      source: 'simulated',
    }
    steps.push([at, 'network.phase', { ...payload, ...details, ...more }])
  }
  for (const [phase, time] of Object.entries(phases)) {
    if (phase !== 'TTFB') edge(phase, 'START')
    if (time === null) break
    at += time
    if (phase === 'TTFB') edge(phase, 'SINGLE', { waitNs: time * 1e6 })
    else edge(phase, 'END')
  }
  if (!Object.values(phases).includes(null)) {
    edge('COMPLETED', 'SINGLE')
    steps.push([at, 'network.response_received', { requestId: id, status: 200 }])
  }
  return instruction(id, type, ...steps, ...(ends ? [[at, 'committed']] : []))
}
