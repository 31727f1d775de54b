import fc from 'fast-check'

export const TYPES = ['task.update', 'task.move', '__proto__', 'GET /tasks/:id']
export const RESOURCES = ['task:1', 'task:2', 'schedule:mon', 'constructor']

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined })
const gap = fc.integer({ min: 0, max: 120 })

const plan = fc.record({
  type: fc.constantFrom(...TYPES),
  start: fc.integer({ min: 1_000, max: 9_000 }),
  lostStart: fc.integer({ min: 0, max: 9 }).map((roll) => roll === 0),
  origin: fc.constantFrom('user', 'system'),
  resources: fc.subarray(RESOURCES, { maxLength: 2 }),
  tags: fc.subarray(['board', 'sync']),
  correlation: fc.integer({ min: 0, max: 20 }),
  blocker: maybe(fc.nat(30)),
  optimistic: fc.boolean(),
  http: maybe(fc.constantFrom(200, 404, 409, 503)),
  outcome: maybe(fc.constantFrom('committed', 'committed', 'failed', 'cancelled')),
  endsTwice: fc.integer({ min: 0, max: 9 }).map((roll) => roll === 0),
  gaps: fc.array(gap, { minLength: 6, maxLength: 6 }),
})

function eventsOf(plan, number) {
  const events = []
  let timestamp = plan.start
  const gaps = [...plan.gaps]
  const wait = () => (timestamp += gaps.pop() + 1)
  const add = (eventType, pipelineStage, instructionStatus, payload = {}, fields = {}) =>
    events.push({
      eventId: `e${number}.${events.length}`,
      eventType,
      timestamp,
      instructionId: `i${number}`,
      instructionType: plan.type,
      correlationId: `c${plan.correlation}`,
      pipelineStage,
      instructionStatus,
      payload,
      metadata: { tags: plan.tags, resourceIds: plan.resources },
      ...fields,
    })

  if (!plan.lostStart) add('instruction.created', 'IF', 'pending', { origin: plan.origin })
  wait()
  if (plan.blocker !== undefined && plan.resources.length > 0) {
    add('scheduler.instruction_queued', 'SCH', 'pending', { waitingFor: 'resource' })
    add('scheduler.conflict_detected', 'SCH', 'pending', {
      conflictingInstructions: [`i${plan.blocker}`],
      conflictingResources: plan.resources,
      waitTime: 0,
    })
    wait()
    add('scheduler.instruction_dequeued', 'SCH', 'pending')
  }
  add('instruction.issued', 'SCH', 'issued')
  add('instruction.executing', 'EX', 'executing')
  if (plan.optimistic) add('optimistic.applied', 'EX', 'executing', { snapshot: {} })
  if (plan.http) {
    const phase = (phase, edge) =>
      add('network.phase', 'EX', 'executing', { requestId: `r${number}`, attempt: 1, phase, edge, spanId: 1 })
    add('network.request_sent', 'EX', 'executing', { requestId: `r${number}`, url: `/tasks/${number}` })
    phase('READ', 'START')
    wait()
    phase('READ', 'END')
    add('network.response_received', 'EX', 'executing', { requestId: `r${number}`, status: plan.http })
  }
  if (!plan.outcome) return events
  wait()
  add('instruction.responded', 'RES', 'responded', {}, { duration: 1 })
  wait()
  if (plan.optimistic && plan.outcome !== 'committed')
    add('optimistic.rolled_back', 'WB', 'failed', { reason: 'no' })
  add(
    `instruction.${plan.outcome}`,
    'WB',
    plan.outcome,
    plan.outcome === 'failed' ? { error: 'Timeout' } : {},
  )
  wait()
  if (plan.endsTwice) add('instruction.failed', 'WB', 'failed')
  return events
}

/** Overlapping instructions, some partial, unfinished or ended twice, in time order or with events late. */
export const randomEvents = fc
  .tuple(fc.array(plan, { maxLength: 30, size: 'max' }), fc.constantFrom(0, 0, 40, 5_000))
  .map(([plans, lateness]) => {
    const arrival = ({ timestamp }) => timestamp + (lateness && (timestamp * 7919) % lateness)
    return plans.flatMap(eventsOf).sort((a, b) => arrival(a) - arrival(b))
  })
