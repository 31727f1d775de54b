import { instruction } from './recording'

const created = (time, id) => [time, 'created', { locks: [{ id, mode: 'write', strategy: 'serial' }] }]
const run = (from, to, steps) => [[from, 'issued'], [from, 'executing'], ...steps, [to, 'committed']]

export const phase = (time, name, edge) => [time, 'network.phase', { requestId: 'r', phase: name, edge }]

/** An instruction that takes `resource` at once, and commits. */
export const running = (id, type, resource, start, end, ...steps) =>
  instruction(id, type, created(start, resource), ...run(start, end, steps))

/** An instruction that waits for `blocker` until `issued`, and commits. */
export const waiting = (id, type, resource, blocker, start, issued, end, ...steps) =>
  instruction(
    id,
    type,
    created(start, resource),
    [start, 'scheduler.instruction_queued', { waitingFor: 'resource' }],
    [
      start,
      'scheduler.conflict_detected',
      { conflictingInstructions: [blocker], conflictingResources: [resource] },
    ],
    [issued, 'scheduler.instruction_dequeued'],
    ...run(issued, end, steps),
  )
