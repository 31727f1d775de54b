import { expect, test } from 'vitest'
import { momentAt, stepFrom } from '../../../../src/analysis/timeline/moment'
import { dataOf, instruction } from '../../../support/recording'
import { runDemo } from '../../../support/run-demo'
import { phase, running, waiting } from '../../../support/timeline'

const story = dataOf([
  ...running(
    'A',
    'a',
    '__proto__',
    0,
    100,
    [1, 'optimistic.applied'],
    phase(2, 'DNS', 'START'),
    phase(40, 'DNS', 'END'),
  ),
  ...waiting('B', 'b', '__proto__', 'A', 10, 100, 150),
])
const PARTS = ['queued', 'locks', 'optimistic', 'network']
const idsAt = (data, time) => {
  const moment = momentAt(data, { time })
  return Object.fromEntries(PARTS.map((part) => [part, moment[part].items.map(({ id }) => id).sort()]))
}

test('tells what was queued, locked, pending and on the wire', () => {
  expect(momentAt(story, { time: 20 })).toMatchObject({
    queued: {
      items: [
        { id: 'B', since: 10, behind: { id: 'A' }, activity: { kind: 'resource', resources: ['__proto__'] } },
      ],
    },
    locks: { items: [{ id: 'A', resource: '__proto__', waiters: 1 }] },
    optimistic: { items: [{ id: 'A', since: 1, willRollBack: false }] },
    network: { items: [{ id: 'A', phase: 'DNS', since: 2 }] },
    events: { total: 3 },
  })
})

test('the state at an event’s time is the state after it', () => {
  expect(idsAt(story, 100)).toEqual({ queued: [], locks: ['B'], optimistic: [], network: [] })
})

test('a step back and a step forward give the same state, from between two events too', () => {
  for (const time of [10, 25, 100, 150]) {
    const back = stepFrom(story, { time, direction: -1 })
    expect(back).toBeLessThan(time)
    expect(idsAt(story, stepFrom(story, { time: back, direction: 1 }))).toEqual(idsAt(story, time))
  }
})

test('stepping stops at both ends', () => {
  expect(stepFrom(story, { time: 0, direction: -1 })).toBe(0)
  expect(stepFrom(story, { time: 150, direction: 1 })).toBe(150)
})

test('what a recording never tells of is not reported as none', () => {
  const moment = momentAt(dataOf(instruction('A', 'a', [0, 'created'], [9, 'committed'])), { time: 5 })
  expect(PARTS.map((part) => moment[part].recorded)).toEqual([false, false, false, false])
})

test('a crowd is counted, and only its oldest are listed', () => {
  const crowd = Array.from({ length: 500 }, (_, at) => waiting(`i${at}`, 'a', 'x', 'A', at, 900, 901)).flat()
  const { queued } = momentAt(dataOf(crowd), { time: 800 })
  expect([queued.total, queued.items.length, queued.items[0].id]).toEqual([500, 40, 'i0'])
})

test.each(['hot-resource', 'rollback-storm', 'stale-connection'])(
  'stepping through %s visits every timestamp, and agrees with a plain fold of the events',
  async (scenario) => {
    const events = await runDemo({ scenario, duration: 2000 })
    const data = dataOf(events)
    const [queued, holding, pending] = [new Set(), new Set(), new Set()]
    const locked = new Set(
      events.filter(({ payload }) => payload.locks?.length).map((event) => event.instructionId),
    )
    let time = -Infinity
    for (const timestamp of [...new Set(events.map((event) => event.timestamp))].sort((a, b) => a - b)) {
      expect((time = stepFrom(data, { time, direction: 1 }))).toBe(timestamp)
      for (const { eventType, instructionId: id } of events.filter((event) => event.timestamp === time)) {
        if (eventType === 'scheduler.instruction_queued') queued.add(id)
        if (eventType === 'scheduler.instruction_dequeued') queued.delete(id)
        if (eventType === 'instruction.issued' && locked.has(id)) holding.add(id)
        if (eventType === 'optimistic.applied') pending.add(id)
        if (eventType === 'optimistic.rolled_back') pending.delete(id)
        if (/committed|failed|cancelled/.test(eventType)) for (const set of [holding, pending]) set.delete(id)
      }
      const state = idsAt(data, time)
      expect([state.queued, [...new Set(state.locks)], state.optimistic]).toEqual(
        [queued, holding, pending].map((set) => [...set].sort()),
      )
    }
  },
)
