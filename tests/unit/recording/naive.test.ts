import fc from 'fast-check'
import { expect, test } from 'vitest'
import { Recording, RecordingReader } from '../../../src/logging/recording-api'
import { RecordingData } from '../../../src/recording/recording-data'
import { encodeEvents } from '../../../src/recording/segment/event-encoder'
import { Segment } from '../../../src/recording/segment/segment'
import * as naive from '../../support/naive-recording'
import { randomEvents, RESOURCES, TYPES } from '../../support/random-events'

const batchSize = fc.constantFrom(1, 3, 50, 1000)
const check = (property) => fc.assert(property, { seed: 7, numRuns: 40 })

function inBatches(events, size, ingest) {
  for (let from = 0; from < events.length; from += size) ingest(events.slice(from, from + size))
}

function expectSameAnswers(recording, events) {
  const all = naive.withLatencies(events)
  const where = (test) => all.filter(test)
  const instructions = naive.naiveInstructions(events)

  expect(recording.query()).toEqual(all)
  expect(recording.query({}, { offset: 3, limit: 5 })).toEqual(all.slice(3, 8))
  expect(recording.getEventsByType('optimistic.applied')).toEqual(
    where((e) => e.eventType === 'optimistic.applied'),
  )
  expect(recording.getEventsByInstructionType('__proto__')).toEqual(
    where((e) => e.instructionType === '__proto__'),
  )
  expect(recording.getEventsByTimeRange(3000, 5000)).toEqual(
    where((e) => e.timestamp >= 3000 && e.timestamp <= 5000),
  )
  expect(recording.getEventsByTags(['sync', 'none'])).toEqual(where((e) => e.metadata.tags.includes('sync')))
  expect(recording.getCorrelationTrace('c0')).toEqual(where((e) => e.correlationId === 'c0'))
  expect(
    recording.query({ pipelineStage: 'WB', instructionStatus: 'failed', minLatency: 50, maxLatency: 300 }),
  ).toEqual(
    where(
      (e) =>
        e.pipelineStage === 'WB' && e.instructionStatus === 'failed' && e.latency >= 50 && e.latency <= 300,
    ),
  )
  for (const { id } of instructions)
    expect(recording.getInstructionTrace(id)).toEqual(where((e) => e.instructionId === id))

  for (const type of TYPES) {
    expect(recording.analyzeInstructionPerformance(type)).toEqual(naive.naivePerformance(events, type))
  }
  const conflicts = recording.analyzeResourceConflicts()
  for (const resource of RESOURCES) {
    const found = conflicts.find((entry) => entry.resource === resource)
    found?.involvedInstructions.sort()
    expect(found).toEqual(naive.naiveConflicts(events, resource))
  }
  expect(conflicts).toEqual(conflicts.toSorted((a, b) => b.conflictCount - a.conflictCount))
  expect(recording.analyzeOptimisticRollbackRate()).toEqual(naive.naiveRollbacks(events))
  expect({ ...recording.analyzeThroughput(2000), ...recording.getRealtimeStats(2) }).toMatchObject(
    naive.naiveRates(events, 2000),
  )
  const { storageUsage, maxStorage, evicted, dropped, ...counts } = recording.getStats()
  expect(counts).toEqual(naive.naiveStats(events))

  const ids = (list) => list.map((one) => one.instructionId ?? one.id).sort()
  const durations = instructions.flatMap((one) => one.duration ?? []).sort((a, b) => b - a)
  expect(recording.getSlowestInstructions(4).map((one) => one.duration)).toEqual(durations.slice(0, 4))
  expect(ids(recording.getFailedInstructions())).toEqual(
    ids(instructions.filter((one) => one.outcome === 'failed')),
  )
  expect(ids(recording.getRolledBackInstructions())).toEqual(
    ids(instructions.filter((one) => one.first('optimistic.rolled_back'))),
  )
  for (const { instructionId, duration, stages } of recording.queryInstructions('duration>=0').rows) {
    expect(stages.IF + stages.SCH + stages.EX + stages.RES + stages.WB).toBe(duration)
    expect(stages.SCH).toBe(instructions.find(({ id }) => id === instructionId).wait)
  }
}

test('every answer equals the naive one, however the events are batched and however late they come', () => {
  check(
    fc.property(randomEvents, batchSize, (events, size) => {
      const recording = new Recording()
      inBatches(events, size, (batch) => recording.ingestBatch(batch))
      expectSameAnswers(recording, events)
    }),
  )
})

test('after eviction, the answers are those of the whole instructions that are left', () => {
  check(
    fc.property(randomEvents, batchSize, fc.nat(150), (events, size, count) => {
      const data = new RecordingData()
      inBatches(events, size, (batch) => data.append(new Segment(encodeEvents(batch)[0])))
      data.evict(count)

      const left = events.filter((event) => data.row(event.instructionId))
      expect(left.length).toBeLessThanOrEqual(Math.max(0, events.length - count))
      expect(data.state.evicted).toBe(events.length - left.length)
      expectSameAnswers(new RecordingReader(data), left)
    }),
  )
})

test('a recording reopened from its segments gives the same answers', () => {
  check(
    fc.property(randomEvents, batchSize, (events, size) => {
      const written = new RecordingData()
      inBatches(events, size, (batch) => written.append(new Segment(encodeEvents(batch)[0])))

      const reopened = new RecordingData()
      for (const { data } of written.table.segments) reopened.append(new Segment(structuredClone(data)))
      expectSameAnswers(new RecordingReader(reopened), events)
    }),
  )
})

test('an id that is no text finds nothing', () => {
  const recording = new Recording()
  recording.ingestBatch([{ eventType: 'a', instructionId: '7' }])
  expect([undefined, null, 7, '7'].map((id) => recording.getInstructionTrace(id).length)).toEqual([
    0, 0, 0, 1,
  ])
})
