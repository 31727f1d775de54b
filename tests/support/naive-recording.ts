// The definitions, written the slow and obvious way: every answer regroups the events.
const ENDINGS = ['instruction.committed', 'instruction.failed', 'instruction.cancelled']

const unique = (items) => [...new Set(items)]
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0)
const tally = (items) =>
  Object.fromEntries(unique(items).map((a) => [a, items.filter((b) => a === b).length]))

export const byTime = (events) => events.toSorted((a, b) => a.timestamp - b.timestamp)

export function naiveInstructions(events) {
  return unique(events.map((event) => event.instructionId)).map((id) => {
    const trace = byTime(events.filter((event) => event.instructionId === id))
    const first = (type) => trace.find((event) => event.eventType === type)
    const created = first('instruction.created')
    const ending = trace.find((event) => ENDINGS.includes(event.eventType))
    const scheduled = first('scheduler.instruction_queued') ?? first('instruction.issued')
    const reading = trace.filter((event) => event.eventType === 'network.phase')
    return {
      id,
      trace,
      first,
      created,
      ending,
      type: trace[0].instructionType,
      start: trace[0].timestamp,
      outcome: ending?.eventType.split('.')[1],
      duration: created && ending ? ending.timestamp - created.timestamp : null,
      wait: scheduled && first('instruction.executing')?.timestamp - scheduled.timestamp,
      read: reading.length === 2 ? reading[1].timestamp - reading[0].timestamp : null,
    }
  })
}

export function withLatencies(events) {
  const instructions = naiveInstructions(events)
  return byTime(events).map((event) => {
    const { trace, created, ending } = instructions.find(({ id }) => id === event.instructionId)
    const since = ENDINGS.includes(event.eventType) ? ending && created : trace[trace.indexOf(event) - 1]
    return since ? { ...event, latency: event.timestamp - since.timestamp } : event
  })
}

export function naivePerformance(events, type) {
  const counted = naiveInstructions(events).filter(
    (one) => one.type === type && one.duration !== null && one.outcome !== 'cancelled',
  )
  const count = counted.length
  if (count === 0) return { count, successRate: 0, avgLatency: 0, p50: 0, p95: 0, p99: 0 }
  const latencies = counted.map((one) => one.duration).sort((a, b) => a - b)
  const rank = (percent) => latencies[Math.ceil((count * percent) / 100) - 1]
  const successRate = counted.filter((one) => one.outcome === 'committed').length / count
  return {
    count,
    successRate,
    avgLatency: sum(latencies) / count,
    p50: rank(50),
    p95: rank(95),
    p99: rank(99),
  }
}

export function naiveRollbacks(events) {
  const optimistic = naiveInstructions(events).filter((one) => one.created && one.first('optimistic.applied'))
  const rateOf = (group) => {
    const rollbacks = group.filter((one) => one.first('optimistic.rolled_back')).length
    return { total: group.length, rollbacks, rate: group.length && rollbacks / group.length }
  }
  const { total, rollbacks, rate } = rateOf(optimistic)
  const types = unique(optimistic.map((one) => one.type))
  return {
    totalOptimistic: total,
    rollbackCount: rollbacks,
    rollbackRate: rate,
    byInstructionType: Object.fromEntries(
      types.map((type) => [type, rateOf(optimistic.filter((one) => one.type === type))]),
    ),
  }
}

export function naiveConflicts(events, resource) {
  const waiters = naiveInstructions(events).filter((one) =>
    one.first('scheduler.conflict_detected')?.payload.conflictingResources.includes(resource),
  )
  if (waiters.length === 0) return undefined
  const involved = waiters.flatMap((one) => [
    one.id,
    ...one.first('scheduler.conflict_detected').payload.conflictingInstructions,
  ])
  return {
    resource,
    conflictCount: waiters.length,
    avgWaitTime: sum(waiters.map((one) => one.wait)) / waiters.length,
    involvedInstructions: unique(involved).sort(),
  }
}

export function naiveRates(events, length) {
  const times = events.map((event) => event.timestamp)
  const end = Math.max(...times)
  const start = Math.max(end - length, Math.min(...times))
  const perSecond = (count) => (end > start ? (count * 1000) / (end - start) : 0)
  const ended = naiveInstructions(events).filter(
    (one) => one.duration !== null && one.ending.timestamp >= start,
  )
  const counted = ended.filter((one) => one.outcome !== 'cancelled')
  return {
    instructionsPerSecond: perSecond(ended.length),
    eventsPerSecond: perSecond(times.filter((time) => time >= start).length),
    avgLatency: counted.length && sum(counted.map((one) => one.duration)) / counted.length,
    errorRate: counted.length && counted.filter((one) => one.outcome === 'failed').length / counted.length,
  }
}

export function naiveStats(events) {
  const instructions = naiveInstructions(events).filter(({ created }) => created)
  return {
    totalEvents: events.length,
    eventCounts: tally(events.map((event) => event.eventType)),
    instructionCounts: tally(instructions.map((one) => one.type)),
    totalInstructions: instructions.length,
    totalCorrelations: unique(events.map((event) => event.correlationId)).length,
  }
}
