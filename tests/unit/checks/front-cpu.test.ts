import * as frontCpu from 'front-cpu/debug'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { recordingOf } from '../../support/recording'
import { dice, SEEDS } from './support'

// Unmodified front-cpu, judged from its own export, which has no resources and counts whole milliseconds.

// Its console reads settings as it loads.
vi.hoisted(() => vi.stubGlobal('localStorage', { getItem: () => null, setItem() {} }))

let correlations = 0
beforeAll(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'setInterval', 'clearInterval', 'Date'] })
  for (const method of ['log', 'group', 'groupCollapsed', 'groupEnd', 'error', 'warn'])
    vi.spyOn(console, method).mockImplementation(() => {})
  frontCpu.setCorrelationIdGenerator({ generate: () => `correlation-${++correlations}` })
})
afterAll(() => void vi.useRealTimers())

const sleep = (time) => new Promise((resolve) => setTimeout(resolve, time))

/** Dispatches `edit` with each payload at its time. Gives what the app saw, and the findings of its export. */
async function run(payloads, { strategy = 'serial', validate = undefined }) {
  const quantities = new Map()
  const runs = new Map()
  frontCpu.registerISA({
    edit: {
      meta: { resourceIdentifier: ({ id }) => [`item:${id}`], schedulingStrategy: strategy },
      validate,
      optimistic: {
        enabled: true,
        apply({ id, quantity }) {
          const snapshot = { id, quantity: quantities.get(id) ?? 0 }
          quantities.set(id, quantity)
          return snapshot
        },
        rollback: ({ id, quantity }) => quantities.set(id, quantity),
      },
      async execute({ takes, fails }, { instructionId }) {
        runs.set(instructionId, (runs.get(instructionId) ?? 0) + 1)
        await sleep(takes)
        if (fails) throw new Error('HTTP 500')
      },
    },
  })
  const pipeline = new frontCpu.Pipeline()
  pipeline.start()
  for (const payload of payloads)
    setTimeout(() => pipeline.dispatch('edit', payload).catch(() => {}), payload.at)
  await vi.advanceTimersByTimeAsync(1000)
  pipeline.stop()
  frontCpu.cpuEventCollector.destroy()
  await vi.dynamicImportSettled()
  const { events } = JSON.parse(JSON.stringify(frontCpu.cpuLogger.exportData()))
  frontCpu.cpuLogger.clear()
  const ids = events
    .filter(({ eventType }) => eventType === 'instruction.created')
    .map((event) => event.instructionId)
  return { quantities, runs, ids, findings: recordingOf(events).getFindings() }
}

test('an instruction that runs again while its validate is awaited is a duplicate execution', async () => {
  for (const seed of SEEDS) {
    const { between } = dice(seed)
    const payloads = [1, 2].map((id) => ({ id, quantity: 1, at: 200 * id, takes: between(20, 80) }))
    const validate = ({ id }) => (id === 1 ? sleep(between(20, 45)).then(() => true) : true)

    const { runs, ids, findings } = await run(payloads, { validate })
    expect(runs.get(ids[0])).toBeGreaterThan(1)
    expect(findings).toMatchObject([
      {
        kind: 'duplicate-execution',
        instructionIds: [ids[0]],
        summary: `edit was dispatched once, but front-cpu ran it ${runs.get(ids[0])} times.`,
      },
    ])
    expect((await run(payloads, {})).findings).toEqual([])
  }
})

test("under latest, the loser's rollback erases the winner's update", async () => {
  for (const seed of SEEDS) {
    const { between } = dice(seed)
    const payloads = [
      { id: 1, quantity: 3, at: 0, takes: between(50, 100) },
      { id: 1, quantity: 4, at: between(1, 40), takes: between(10, 100) },
      { id: 2, quantity: 9, at: 45, takes: 30, fails: true },
    ]
    const { quantities, ids, findings } = await run(payloads, { strategy: 'latest' })
    expect(quantities.get(1)).toBe(0)
    expect(findings).toMatchObject([{ kind: 'clobbered-update', instructionIds: ids.slice(0, 2) }])

    const serial = await run(payloads, { strategy: 'serial' })
    expect([serial.quantities.get(1), serial.findings]).toEqual([4, []])
  }
})

test('out of order, snapshots of one record show that a failure erased a later update', async () => {
  const { quantities, ids, findings } = await run(
    [
      { id: 1, quantity: 3, at: 0, takes: 100, fails: true },
      { id: 1, quantity: 4, at: 10, takes: 20 },
      { id: 2, quantity: 5, at: 20, takes: 20 },
    ],
    { strategy: 'out-of-order' },
  )
  expect([...quantities.values()]).toEqual([0, 5])
  expect(findings).toMatchObject([{ kind: 'clobbered-update', instructionIds: ids.slice(0, 2) }])
})
