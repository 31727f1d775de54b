import { describe, expect, test } from 'vitest'
import { throughputIn } from '../../../src/analysis/shared/throughput'
import { openSpanOf, phaseTime } from '../../../src/recording/request-row'
import { spansOf } from '../../../src/recording/spans'
import { dataOf, instruction, recordingOf } from '../../support/recording'

const stagesOf = (events) => recordingOf(events).queryInstructions().rows[0].stages
const blockedBy = (id, waitTime = 0) => ({
  conflictingInstructions: [id],
  conflictingResources: ['task:1'],
  waitTime,
})

describe('stages', () => {
  test("responded's duration is RES, and it opens WB", () => {
    const events = instruction(
      'a',
      't',
      [0, 'created'],
      [1, 'issued'],
      [5, 'executing'],
      [50, 'responded', {}, { duration: 3 }],
      [60, 'committed'],
    )
    expect(stagesOf(events)).toEqual({ IF: 1, SCH: 4, EX: 42, RES: 3, WB: 10 })
  })

  test('with only a start and an end they are unknown, not 0', () => {
    const recording = recordingOf(instruction('a', 't', [0, 'created'], [9, 'cancelled']))
    expect(recording.queryInstructions().rows[0]).toMatchObject({ duration: 9, stages: null })
    expect(recording.diagnoseSlowInstruction('a')).toMatchObject({ bottleneck: null, breakdown: [] })
  })

  test("front-cpu's stage times are clamped into the events' own, and its wait is blamed on the queue", () => {
    const timestamps = { IF: 998, SCH: 1814, EX: 1814, RES: 1860, WB: 1860 }
    const events = instruction('a', 't', [1000, 'created'], [1857, 'committed', { timestamps }])
    expect(stagesOf(events)).toEqual({ IF: 0, SCH: 814, EX: 43, RES: 0, WB: 0 })
    expect(recordingOf(events).diagnoseSlowInstruction('a').bottleneck).toMatchObject({
      stage: 'SCH',
      duration: 814,
    })
  })

  test('diagnosing an unknown id says so', () => {
    expect(() => recordingOf([]).diagnoseSlowInstruction('nope')).toThrow('no instruction "nope"')
  })
})

describe('conflicts', () => {
  test('a dequeue closes the wait; without one the stated time stands', () => {
    const recording = recordingOf([
      ...instruction(
        'b',
        't',
        [0, 'created'],
        [0, 'scheduler.conflict_detected', blockedBy('a', 999)],
        [30, 'scheduler.instruction_dequeued'],
      ),
      ...instruction(
        'c',
        't',
        [0, 'created'],
        [0, 'scheduler.conflict_detected', blockedBy('b', 70)],
        [500, 'committed'],
      ),
      ...instruction('a', 'root', [0, 'created']),
    ])
    expect(recording.analyzeResourceConflicts()).toMatchObject([
      { resource: 'task:1', conflictCount: 2, avgWaitTime: 50 },
    ])
    expect(recording.getResourceConflictChain('c')).toEqual([
      { instructionId: 'c', instructionType: 't', blockedBy: ['b'], waitTime: 70 },
      { instructionId: 'b', instructionType: 't', blockedBy: ['a'], waitTime: 30 },
      { instructionId: 'a', instructionType: 'root', blockedBy: [], waitTime: 0 },
    ])
  })

  test('a chain that goes round in a circle ends', () => {
    const recording = recordingOf([
      ...instruction('a', 't', [0, 'scheduler.conflict_detected', blockedBy('b')]),
      ...instruction('b', 't', [0, 'scheduler.conflict_detected', blockedBy('a')]),
    ])
    expect(recording.getResourceConflictChain('a').map((link) => link.instructionId)).toEqual(['a', 'b'])
  })
})

test.each([
  ['failed', { error: 'HTTP 409: version conflict' }, 'conflict'],
  ['failed', { error: new Error('Request failed with status code 404') }, 'http-4xx'],
  ['failed', { error: 'HTTP 504: gateway timeout' }, 'http-5xx'],
  ['failed', { error: '指令 a 执行超时（500ms）' }, 'timeout'],
  ['failed', { error: 'Error: timed out after 400 ms' }, 'timeout'],
  ['failed', { error: 'Failed to fetch' }, 'network'],
  ['failed', { error: 'No task 404' }, 'other'],
  ['failed', { error: 'HTTP 500', reasonClass: 'commit-error' }, 'commit-error'],
  ['cancelled', { cancelReason: 'Cancelled by latest strategy: new instruction 2' }, 'superseded'],
  ['cancelled', { reason: 'Flushed by tags: network' }, 'cancelled'],
])('%s with %o is classed %s', (ending, payload, reasonClass) => {
  expect(dataOf(instruction('a', 't', [0, 'created'], [1, ending, payload])).rows[0].reasonClass).toBe(
    reasonClass,
  )
})

describe('windows and liveness', () => {
  const busy = (id, from, to, payload) =>
    instruction(id, 't', [from, 'created', payload], [from, 'issued'], [to, 'committed'])

  test('utilisation is busy slot-time over available slot-time, and unknown without a slot count', () => {
    const twoSlots = [...busy('a', 0, 1000, { slots: 2 }), ...busy('b', 500, 1000, { slots: 2 })]
    expect(recordingOf(twoSlots).analyzeThroughput()).toEqual({
      instructionsPerSecond: 2,
      eventsPerSecond: 6,
      avgPipelineUtilization: 0.75,
    })
    expect(recordingOf(busy('a', 0, 1000, {})).analyzeThroughput().avgPipelineUtilization).toBeNull()
  })

  test("a live recording's window ends now", () => {
    const data = dataOf(busy('a', 0, 1000, {}), { live: true, wallClock: () => 4000 })
    expect(throughputIn(data, data.window(5000)).instructionsPerSecond).toBe(0.25)
    expect(throughputIn(data, data.window(1000)).instructionsPerSecond).toBe(0)
  })

  test('what a reload cut off is interrupted; what came after is in flight', () => {
    const events = [
      ...instruction('before', 't', [0, 'created']),
      ...instruction('after', 't', [20, 'created']),
    ]
    const data = dataOf(events, { marks: [{ kind: 'reload', time: 10 }] })
    expect(data.rows.map((row) => data.isInterrupted(row))).toEqual([true, false])
  })

  test('a full recording drops its oldest finished instructions, and keeps one that is stuck', () => {
    const recording = recordingOf(instruction('stuck', 't', [0, 'created']), { maxEvents: 100 })
    for (let number = 1; number <= 200; number++)
      recording.ingestBatch(busy(`i${number}`, number, number + 1, {}))
    const { totalEvents, evicted } = recording.getStats()
    const ids = recording.queryInstructions().rows.map((row) => row.instructionId)
    expect(totalEvents).toBeLessThanOrEqual(100)
    expect(totalEvents + evicted).toBe(601)
    expect(ids).toEqual(['stuck', ...ids.slice(1).map((_, index) => `i${202 - ids.length + index}`)])
  })
})

describe('network phases', () => {
  function attempt(...edges) {
    const steps = edges.map(([time, phase, edge, spanId, more]) => [
      time,
      'network.phase',
      { requestId: 'r', attempt: 1, phase, edge, spanId, ...more },
    ])
    const data = dataOf(instruction('a', 't', [0, 'created'], ...steps))
    const [request] = data.rows[0].requests
    return { request, attempt: request.attempts[0], spans: [...spansOf(data, data.rows[0]).values()][0] }
  }

  test('spans that race pair by id, and their phase counts once', () => {
    const race = attempt(
      [0, 'CONNECT', 'START', 1],
      [5, 'CONNECT', 'START', 2],
      [8, 'CONNECT', 'END', 2],
      [20, 'CONNECT', 'END', 1],
    )
    expect(race.spans).toMatchObject([
      { start: 0, end: 20 },
      { start: 5, end: 8 },
    ])
    expect(phaseTime(race.attempt, 'CONNECT')).toBe(20)
    expect(phaseTime(race.attempt, 'DNS')).toBeNull()
  })

  test("the wait for the first byte runs from SEND's end, and a terminal closes it", () => {
    const sent = [
      [0, 'SEND', 'START', 1],
      [2, 'SEND', 'END', 1],
    ]
    expect(openSpanOf(attempt(...sent).request)).toMatchObject({ phase: 'TTFB', start: 2 })
    expect(phaseTime(attempt(...sent, [42, 'TTFB', 'SINGLE', 2]).attempt, 'TTFB')).toBe(40)

    const failed = attempt(...sent, [900, 'FAILED', 'SINGLE', 2, { failedPhase: 'TTFB' }])
    expect(failed.spans.at(-1)).toMatchObject({ phase: 'TTFB', end: 900, cutShort: true })
    expect(openSpanOf(failed.request)).toBeNull()
  })

  test('a more exact first byte that comes after the terminal replaces the live one', () => {
    const late = attempt(
      [50, 'TTFB', 'SINGLE', 1, { waitNs: 50e6 }],
      [60, 'COMPLETED', 'SINGLE', 2],
      [48, 'TTFB', 'SINGLE', 1, { waitNs: 30e6 }],
    )
    expect(phaseTime(late.attempt, 'TTFB')).toBe(30)
    expect(late.spans).toMatchObject([{ phase: 'TTFB', start: 18, end: 48 }])
  })
})

test('one instruction with tens of thousands of requests, spans, waits and tags still opens', () => {
  const steps = Array.from({ length: 30_000 }, (_, n) => [
    [n, 'network.request_sent', { requestId: `r${n}` }, { metadata: { tags: [`t${n}`] } }],
    [n, 'network.phase', { requestId: `r${n}`, phase: 'READ', edge: 'START', spanId: n }],
    [n, 'scheduler.conflict_detected', blockedBy('b')],
    [n, 'scheduler.instruction_dequeued'],
  ]).flat()
  const [row] = dataOf(steps.flatMap((step) => instruction('poll', 't', step))).rows
  expect([row.requests.length, row.conflicts.length]).toEqual([30_000, 30_000])
  expect(row.requests.every(({ attempts }) => attempts.length === 1)).toBe(true)
})

test('a response without its request lasts its latency', () => {
  const events = instruction('a', 't', [0, 'created'], [90, 'network.response_received', { latency: 70 }])
  expect(dataOf(events).rows[0].requests).toMatchObject([{ start: 20, end: 90 }])
})
