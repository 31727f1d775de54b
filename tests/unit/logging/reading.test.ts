import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { openParcel } from '../../../src/logging/client/open-parcel'
import { randomEvents } from '../../support/random-events'
import { recordingOf } from '../../support/recording'
import { awkwardEvents } from '../../support/awkward-events'
import { Origin, saves } from './support'

afterEach(() => vi.restoreAllMocks())

async function tabWith(events, batchSize) {
  const tab = await new Origin().tab('r')
  for (let first = 0; first < events.length; first += batchSize)
    await tab.record(events.slice(first, first + batchSize))
  return tab
}

async function expectSameEvents(events, batchSize) {
  const tab = await tabWith(events, batchSize)
  const direct = recordingOf(events)
  const id = events.at(-1)?.instructionId
  for (const [method, ...args] of [
    ['query'],
    ['query', { minLatency: 20 }, { offset: 1, limit: 7 }],
    ['query', {}, { limit: 0 }],
    ['getInstructionTrace', id],
    ['getInstructionTrace', 'unheard of'],
    ['replayInstruction', id],
    ['getSlowestInstructions', Infinity],
    ['getFailedInstructions'],
    ['getRolledBackInstructions'],
  ])
    expect(await tab.read(method, ...args)).toEqual(direct[method](...args))
  expect((await tab.read('exportData')).events).toEqual(direct.query())
}

test('the events that come from the worker are those of a recording in the same thread', async () => {
  const property = fc.asyncProperty(randomEvents, fc.constantFrom(3, 50, 1000), expectSameEvents)
  await fc.assert(property, { seed: 11, numRuns: 25 })
})

test('values that JSON or cloning would change come through whole', async () => {
  await expectSameEvents(awkwardEvents(), 2)
  const [{ payload }] = await (
    await tabWith(awkwardEvents(), 2)
  ).read('getEventsByType', 'instruction.failed')
  expect([payload.error.name, payload.error.status]).toEqual(['TypeError', 404])
})

test('an answer may be larger than a segment, and an instruction may lie in two', async () => {
  const events = saves(0, 300).map((event, index) => ({ ...event, payload: `${index} `.repeat(4000) }))
  const tab = await tabWith(events, 100)
  expect((await tab.service.read('query', [])).segments.length).toBeGreaterThan(1)
  await expectSameEvents(events, 100)
})

test('the page goes on with its own tasks while a long answer is decoded', async () => {
  const parcel = await (await tabWith(saves(0, 1000), 2000)).service.read('query', [])
  let now = 0
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 25))
  let eventsAtOwnTask
  setImmediate(() => (eventsAtOwnTask = parcel.answer.length))
  expect(await openParcel(parcel)).toHaveLength(2000)
  expect(eventsAtOwnTask).toBeLessThan(2000)
})
