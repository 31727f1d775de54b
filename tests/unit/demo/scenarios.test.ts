import { describe, expect, test } from 'vitest'
import { CPUEventType } from '../../../src/model/events'
import { SCENARIO_NAMES } from '../../../src/demo'
import { DEMO_ORIGIN, runDemo } from '../../support/run-demo'

const ofType = (events, type) => events.filter(({ eventType }) => eventType === type)
const tally = (values) => {
  const counts = new Map()
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1)
  return [...counts].sort((a, b) => b[1] - a[1])
}

test.each(SCENARIO_NAMES)(
  '%s is the same for one seed, differs for another, and ends every instruction',
  async (scenario) => {
    const run = (seed) => runDemo({ scenario, seed, duration: 6000 })
    const events = await run(3)
    expect(JSON.stringify(await run(3))).toBe(JSON.stringify(events))
    expect(JSON.stringify(await run(4))).not.toBe(JSON.stringify(events))
    const ends = events.filter(({ eventType }) =>
      /^instruction\.(committed|failed|cancelled)/.test(eventType),
    )
    const ids = (some) => some.map(({ instructionId }) => instructionId).sort()
    expect(ids(ends)).toEqual(ids(ofType(events, 'instruction.created')))
  },
)

test('the steady scenario alone emits every type of event that a pipeline has', async () => {
  const events = await runDemo({ duration: 20_000 })
  const ofOrdinaryApps = /^(root|frame|state|source|provoke|hunt)\.|^instruction\.(paused|resumed|retried)$/
  expect(new Set(events.map(({ eventType }) => eventType))).toEqual(
    new Set(Object.values(CPUEventType).filter((type) => !ofOrdinaryApps.test(type))),
  )
})

describe.each([1, 2, 3, 4, 5])('with seed %i', (seed) => {
  test('steady has a conflict, a rollback and a retry within 3 s, and few errors', async () => {
    const events = await runDemo({ seed, duration: 60_000 })
    const early = events.filter(({ timestamp }) => timestamp < DEMO_ORIGIN + 3000)
    expect(ofType(early, 'scheduler.conflict_detected')).not.toEqual([])
    expect(ofType(early, 'optimistic.rolled_back')).not.toEqual([])
    expect(ofType(early, 'network.phase').some(({ payload }) => payload.attempt > 1)).toBe(true)
    expect(
      ofType(events, 'instruction.failed').length / ofType(events, 'instruction.committed').length,
    ).toBeLessThan(0.03)
  })

  test('in hot-resource the slowest instruction mostly queued, behind a chain whose root is schedule.rebuild', async () => {
    const events = await runDemo({ scenario: 'hot-resource', seed })
    const [slowest] = ofType(events, 'instruction.committed').sort((a, b) => b.latency - a.latency)
    const about = (id, type) => ofType(events, type).find(({ instructionId }) => instructionId === id)
    const chain = []
    for (
      let id = slowest.instructionId;
      id;
      id = about(id, 'scheduler.conflict_detected')?.payload.conflictingInstructions[0]
    ) {
      chain.push(about(id, 'instruction.created').instructionType)
    }
    expect(chain).toEqual([
      'task.update',
      'task.move',
      'task.complete',
      'schedule.update',
      'schedule.rebuild',
    ])
    expect(about(slowest.instructionId, 'performance.bottleneck').payload.stage).toBe('SCH')
  })

  test('in stale-connection SEND ends, no first byte comes, and a new attempt runs on a new generation', async () => {
    for (const duration of [4000, 12_000]) {
      const phases = ofType(
        await runDemo({ scenario: 'stale-connection', seed, duration, finish: false }),
        'network.phase',
      )
      const lastEdges = new Map(phases.map((event) => [event.payload.requestId, event]))
      const stuck = [...lastEdges.values()].filter(
        ({ timestamp, payload }) =>
          !/COMPLETED|FAILED|CANCELED/.test(payload.phase) && timestamp < DEMO_ORIGIN + duration - 2000,
      )
      expect(stuck).toMatchObject([
        { instructionType: 'schedule.update', payload: { phase: 'SEND', edge: 'END' } },
      ])
    }
    const phases = ofType(
      await runDemo({ scenario: 'stale-connection', seed, duration: 4000 }),
      'network.phase',
    ).map(({ payload }) => payload)
    const failure = phases.find(({ phase }) => phase === 'FAILED')
    const [firstByte, ...others] = phases.filter(
      ({ requestId, phase }) => requestId === failure.requestId && phase === 'TTFB',
    )
    expect([failure.failedPhase, firstByte.attempt, others]).toEqual(['TTFB', 2, []])
    expect(firstByte.connectionGeneration).toBeGreaterThan(failure.connectionGeneration)
  })

  test('in rollback-storm task.move rolls back most, for conflicts, with a visible difference', async () => {
    const rollbacks = ofType(
      await runDemo({ scenario: 'rollback-storm', seed, duration: 8000 }),
      'optimistic.rolled_back',
    )
    const [[cause, count]] = tally(
      rollbacks.map(({ instructionType, payload }) => `${instructionType} ${payload.reasonClass}`),
    )
    expect(cause).toBe('task.move conflict')
    expect(count / rollbacks.length).toBeGreaterThan(0.75)
    const moves = rollbacks.filter(({ instructionType }) => instructionType === 'task.move')
    const visible = moves.filter(({ payload: { changes } }) => changes.before.column !== changes.after.column)
    expect(visible.length / moves.length).toBeGreaterThan(0.7)
  })

  test('in flaky-network every span over a second is a READ', async () => {
    const phases = ofType(
      await runDemo({ scenario: 'flaky-network', seed, duration: 10_000 }),
      'network.phase',
    )
    const starts = new Map()
    const slow = []
    for (const { timestamp, payload } of phases) {
      const span = `${payload.requestId} ${payload.attempt} ${payload.spanId}`
      if (payload.edge === 'START') starts.set(span, timestamp)
      else if (payload.edge === 'END' && timestamp - starts.get(span) > 1000) slow.push(payload.phase)
    }
    expect(new Set(slow)).toEqual(new Set(['READ']))
  })

  test('burst fills the slots and the queue', async () => {
    const events = await runDemo({ scenario: 'burst', seed, duration: 2000 })
    expect(ofType(events, 'performance.warning').map(({ payload }) => payload.metric)).toContain(
      'queue_depth',
    )
    expect(ofType(events, 'scheduler.instruction_queued').map(({ payload }) => payload.waitingFor)).toContain(
      'slot',
    )
  })
})
