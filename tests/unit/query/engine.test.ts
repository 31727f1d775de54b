import fc from 'fast-check'
import { expect, test } from 'vitest'
import { selectEvents } from '../../../src/query/select-events'
import { byTime, naiveInstructions } from '../../support/naive-recording'
import { randomEvents } from '../../support/random-events'
import { dataOf, instruction, recordingOf } from '../../support/recording'

const metadata = (one) => one.trace[0].metadata
const http = (one) => one.first('network.response_received')?.payload.status

/** Each term, with what it means for an instruction and, where that differs, for an event. */
const MEANINGS = [
  ['type:task.*', (one) => one.type.startsWith('task.')],
  ['type:__proto__,"GET /tasks/:id"', (one) => !one.type.startsWith('task.')],
  ['status:failed,cancelled', (one) => ['failed', 'cancelled'].includes(one.outcome)],
  ['status:inflight', (one) => !one.ending],
  ['status:partial', (one) => !one.created],
  ['id:i1*', (one) => one.id.startsWith('i1')],
  ['correlation:c0,c20', (one) => ['c0', 'c20'].includes(one.trace[0].correlationId)],
  ['resource:task:*', (one) => metadata(one).resourceIds.some((id) => id.startsWith('task:'))],
  ['tag:board', (one) => metadata(one).tags.includes('board')],
  ['origin:System', (one) => one.created?.payload.origin === 'system'],
  ['reason:timeout', (one) => one.outcome === 'failed'],
  ['rolledback:true', (one) => !!one.first('optimistic.rolled_back')],
  ['duration>0.15s', (one) => one.duration > 150],
  ['duration<=150000us', (one) => one.duration !== null && one.duration <= 150],
  ['wait>=50', (one) => one.wait >= 50],
  ['retries:0', (one) => one.read !== null],
  ['http:4xx', (one) => http(one) === 404 || http(one) === 409],
  ['http>=409', (one) => http(one) >= 409],
  ['url:/tasks/*2', (one) => !!http(one) && one.id.endsWith('2')],
  ['phase.read<40ms', (one) => one.read !== null && one.read < 40],
  ['"TIMEOUT"', (one) => one.outcome === 'failed'],
  [
    'event:optimistic.*',
    (one) => !!one.first('optimistic.applied'),
    (e) => e.eventType.startsWith('optimistic.'),
  ],
  ['after:4000', (one) => one.start >= 4000, (e) => e.timestamp >= 4000],
  ['before:1970-01-01T00:00:06Z', (one) => one.start <= 6000, (e) => e.timestamp <= 6000],
]

test('the engine selects what a naive filter does', () => {
  const terms = fc.array(fc.tuple(fc.constantFrom(...MEANINGS), fc.boolean()), { minLength: 1, maxLength: 3 })
  fc.assert(
    fc.property(randomEvents, fc.array(terms, { minLength: 12, maxLength: 12 }), (events, queries) => {
      const [recording, data, instructions] = [recordingOf(events), dataOf(events), naiveInstructions(events)]
      for (const terms of queries) {
        const query = terms.map(([[text], negated]) => (negated ? '-' : '') + text).join(' ')
        const wanted = instructions.filter((one) =>
          terms.every(([[, holds], negated]) => holds(one) !== negated),
        )
        const { rows } = recording.queryInstructions(query)
        expect(rows.map((row) => row.instructionId).sort(), query).toEqual(wanted.map(({ id }) => id).sort())

        const wantedEvents = byTime(events).filter((event) => {
          const one = instructions.find(({ id }) => id === event.instructionId)
          return terms.every(
            ([[, holds, ofEvent], negated]) => (ofEvent ? ofEvent(event) : holds(one)) !== negated,
          )
        })
        const found = selectEvents(data, { query }).map((position) => data.event(position).eventId)
        expect(found, query).toEqual(wantedEvents.map((event) => event.eventId))
      }
    }),
    { seed: 5, numRuns: 50 },
  )
})

const three = recordingOf([
  ...instruction('queued', 't', [0, 'created'], [0, 'issued'], [80, 'executing'], [90, 'committed']),
  ...instruction('running', 't', [1000, 'created'], [1000, 'executing']),
  ...instruction('quick', 't', [2000, 'created'], [2000, 'executing'], [2005, 'committed']),
])
const ids = (text, options) => three.queryInstructions(text, options).rows.map((row) => row.instructionId)

test('stage is where an instruction is now, or where it spent the most time', () => {
  expect(ids('stage:SCH')).toEqual(['queued'])
  expect(ids('stage:ex status:inflight')).toEqual(['running'])
})

test('a time with a unit counts from the start, or with a minus back from now', () => {
  expect(ids('after:1s')).toEqual(['running', 'quick'])
  expect(ids('before:-1.5s')).toEqual(['queued'])
})

test('results sort either way with the unknown last, and come in pages', () => {
  expect(ids('', { sort: 'duration' })).toEqual(['quick', 'queued', 'running'])
  expect(ids('', { sort: '-duration' })).toEqual(['queued', 'quick', 'running'])
  expect(three.queryInstructions('', { offset: 1, limit: 1 })).toMatchObject({
    total: 3,
    rows: [{ instructionId: 'running' }],
  })
})

test('a fractional duration between epoch times equals the number that it was written as', () => {
  const start = Date.UTC(2026, 2, 14)
  const recording = recordingOf(instruction('A', 'save', [start, 'created'], [start + 100.1, 'committed']))
  const totals = [':', '<=', '>=', '<', '>'].map(
    (sign) => recording.queryInstructions(`duration${sign}100.1`).total,
  )
  expect(totals).toEqual([1, 1, 1, 0, 0])
})
