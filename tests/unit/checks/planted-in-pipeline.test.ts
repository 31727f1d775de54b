import { expect, test } from 'vitest'
import { SimulatedNetwork, VirtualClock } from '../../../src'
import { testPipeline } from '../../support/pipeline'
import { recordingOf } from '../../support/recording'
import { dice, SEEDS } from './support'

const optimistic = { enabled: true, apply: () => ({ title: 'old' }), rollback() {} }
const define = (method, mode, meta = {}, rest = {}) => ({
  meta: { resourceIdentifier: ({ on }) => [{ id: on, mode }], ...meta },
  request: { method, url: ({ takes, status = 200 }) => `/api/${takes}/${status}` },
  commit() {},
  ...rest,
})
const ISA = {
  read: define('GET', 'read'),
  write: define('PUT', 'write', {}, { optimistic }),
  hurried: define('PUT', 'write', { timeout: 150 }, { optimistic }),
  order: define('POST', 'write'),
  hang: { meta: {}, execute: ({ wait }) => wait() },
}

/** Each plants one fault or its harmless twin, and names the instructions that the finding must. */
const PLANTS = {
  'stale-write'({ act, between }, on, faulty) {
    const resource = `${faulty ? 'unordered' : 'shared'}:${on}`
    return [
      act(0, 'read', { on: resource, takes: between(120, 180) }),
      act(between(1, 40), 'write', { on: resource, takes: 10 }),
    ]
  },
  // The twin is as late, and is echoed too, but the server refuses it in time or it has no deadline.
  'late-success': ({ act, between, chance }, on, faulty) => [
    faulty || chance(0.5)
      ? act(0, faulty ? 'hurried' : 'write', { on, takes: between(200, 900) })
      : act(0, 'hurried', { on, takes: 20, status: 409 }),
  ],
  // The connection is reset once the server has the request. The twin is idempotent.
  'unsafe-retry': ({ act }, on, faulty) => [act(0, faulty ? 'order' : 'write', { on, takes: 13 })],
  convoy({ act, between, whole }, on, faulty) {
    const holder = act(0, 'write', { on, takes: faulty ? between(400, 3000) : 30 })
    return [
      holder,
      ...Array.from({ length: whole(3, 8) }, (_, place) =>
        act(1 + place, 'write', { on, takes: between(10, 30) }),
      ),
    ]
  },
  stuck({ act, between, clock }, on, faulty) {
    const wait = (time) => () => new Promise((resolve) => time < Infinity && clock.after(time, resolve))
    for (const delay of [0, 1, 2]) act(delay, 'hang', { wait: wait(between(10, 50)) })
    return [act(5, 'hang', { wait: wait(faulty ? Infinity : 40) })]
  },
}

async function run(seed, faulty) {
  const roll = dice(seed)
  const clock = new VirtualClock(1_750_000_000_000)
  const resetOnce = new Set()
  const network = new SimulatedNetwork({
    clock,
    seed,
    profile: { protocol: 'h2', roundTrip: 6, jitter: 0.2, kilobitsPerSecond: 1e6 },
    server({ url, headers, method }) {
      const [takes, status] = url.split('/').slice(2).map(Number)
      const correlationId = headers['X-Correlation-ID']
      if (method !== 'GET')
        clock.after(takes, () => app.pipeline.interrupt({ type: 'changed', correlationId }))
      return { thinkTime: takes, status }
    },
  })
  // A transport at fault: it retries whatever the method.
  const transport = {
    subscribe: (...all) => network.subscribe(...all),
    send(request) {
      const isReset = request.url.startsWith('/api/13/') && !resetOnce.has(request.requestId)
      network.configure({ faults: { reset: Number(isReset) } })
      resetOnce.add(request.requestId)
      return network.send({ ...request, idempotent: true })
    },
  }
  const strategies = [
    { pattern: 'unordered:*', strategy: 'out-of-order' },
    { pattern: 'shared:*', strategy: 'read-write' },
  ]
  const app = testPipeline(ISA, { clock, transport, strategies, seed })
  let tags = 0
  const actFrom = (start) => (delay, type, payload) => {
    const tag = `action-${++tags}`
    clock.after(start + delay, () => app.send(type, payload, [tag]))
    return tag
  }

  // Around the faults, all that looks like one and is not: overlapping updates, refusals, echoes and queues.
  for (let count = 0; count < 10; count++) {
    const [type, on] = roll.chance(0.5)
      ? ['write', 'unordered:busy']
      : [roll.chance(0.5) ? 'read' : 'write', 'shared:busy']
    const status = count % 4 === 0 ? 409 : 200
    actFrom(0)(roll.between(0, 300), type, { on, takes: roll.between(20, 60), status })
  }
  const planted = Object.entries(PLANTS).map(([kind, plant], number) => ({
    kind,
    actions: plant({ ...roll, clock, act: actFrom(1000 * (number + 1)) }, `task-${number}`, faulty),
  }))
  actFrom(0)(20_000, 'read', { on: 'last', takes: 1 })
  await clock.advance()

  const idOf = (tag) => app.events.find(({ metadata }) => metadata?.tags?.includes(tag)).instructionId
  // It may be a stall besides.
  const holder = idOf(planted.find(({ kind }) => kind === 'convoy').actions[0])
  return {
    found: recordingOf(app.events)
      .getFindings()
      .filter(({ kind, instructionIds }) => kind !== 'stall' || instructionIds[0] !== holder)
      .map(({ kind, instructionIds }) => [kind, ...instructionIds]),
    planted: planted.map(({ kind, actions }) => [kind, ...actions.map(idOf)]),
  }
}

test('every fault planted in the pipeline is found, and nothing else', async () => {
  for (const seed of SEEDS) {
    const { found, planted } = await run(seed, true)
    expect(found.sort(), `seed ${seed}`).toEqual(planted.sort())
  }
})

test('the same workloads without the faults have no finding', async () => {
  for (const seed of SEEDS) expect((await run(seed, false)).found, `seed ${seed}`).toEqual([])
})
