import * as theirs from 'front-cpu'
import { afterEach, expect, test, vi } from 'vitest'
import * as ours from '../../../src'
import { memorySink } from '../../support/memory-sink'

afterEach(() => {
  ours.clearISA()
  ours.setHttpClient(undefined)
  ours.setCorrelationIdGenerator(undefined)
  vi.restoreAllMocks()
})

/** An app written for front-cpu, which reports all that it can observe. */
async function runApp(library) {
  const seen = []
  const store = { name: 'old' }
  const answer =
    (method) =>
    async (url, ...rest) => {
      const { headers, signal } = rest.pop()
      seen.push([method, url, rest, headers, signal instanceof AbortSignal])
      if (url === '/refused') throw new Error('Refused')
      return { url }
    }
  let ids = 0
  library.setCorrelationIdGenerator({ generate: () => `corr-${++ids}` })
  library.setHttpClient(
    Object.fromEntries(['get', 'put', 'delete'].map((method) => [method, answer(method)])),
  )
  library.registerResourceStrategies([{ pattern: 'search:*', strategy: 'latest' }])
  const meta = (resource) => ({
    description: '',
    category: 'task',
    priority: 5,
    resourceIdentifier: () => [resource],
  })
  library.registerISA({
    rename: {
      meta: meta('user'),
      request: { method: 'PUT', url: ({ url }) => url, body: ({ name }) => ({ name }) },
      optimistic: {
        enabled: true,
        apply({ name }) {
          const snapshot = { ...store }
          store.name = name
          return snapshot
        },
        rollback: (snapshot) => Object.assign(store, snapshot),
      },
      commit: async (result, payload, { source, correlationId }, snapshot) => {
        seen.push([result, payload, source, correlationId, snapshot])
      },
    },
  })
  library.registerISA({
    both: {
      meta: meta('page'),
      request: {
        mode: 'sequential',
        requests: [
          { method: 'GET', url: '/a' },
          { method: 'DELETE', url: '/b' },
        ],
      },
    },
    search: {
      meta: meta('search:box'),
      async execute({ text, delay }, context) {
        await library.cancellableDelay(delay, context.instruction.abortController.signal)
        return text
      },
    },
  })
  const pipeline = new library.Pipeline({ maxConcurrency: 4, tickInterval: 1 })
  pipeline.start()
  const outcome = (promise) =>
    promise.then(
      (result) => ({ result }),
      () => 'rejected',
    )
  seen.push(await outcome(pipeline.dispatch('rename', { url: '/user', name: 'new' }, 'system')))
  seen.push(await outcome(pipeline.dispatch('rename', { url: '/refused', name: 'newer' })), { ...store })
  seen.push(await outcome(pipeline.dispatch('both', {})))

  const slow = outcome(pipeline.dispatch('search', { text: 'h', delay: 60_000 }, 'user', { tags: ['box'] }))
  const [loser] = pipeline.getInstructionsByTags(['box'])
  seen.push(pipeline.getTagStats(), loser.status, loser.payload)
  seen.push(await outcome(pipeline.dispatch('search', { text: 'he', delay: 0 })), await slow)
  seen.push(library.getCancellationInfo(loser).cancelled, Object.keys(library.getISA()))
  const { ifBufferSize, ...status } = pipeline.getStatus()
  pipeline.stop()
  return [...seen, status]
}

test('an app written for front-cpu sees the same on both', async () => {
  vi.spyOn(console, 'log').mockImplementation(() => {})
  expect(await runApp(ours)).toEqual(await runApp(theirs))
})

test.each([
  [Object.assign(new Error('Gone'), { response: { status: 409 } }), 'conflict', 'network.response_received'],
  [new TypeError('Failed to fetch'), 'network', 'network.error'],
  [new TypeError('x is not a function'), 'other', 'network.error'],
])(
  "a client's error %s reaches the caller as it is, and is classed",
  async (error, reasonClass, networkEvent) => {
    const sink = memorySink()
    ours.setHttpClient({ get: () => Promise.reject(error) })
    ours.registerISA({ load: { meta: {}, request: { method: 'GET', url: '/a' } } })
    const pipeline = new ours.Pipeline({ sink: ours.pipelineSink(sink) })
    pipeline.start()
    await expect(pipeline.dispatch('load', {}, { tags: ['page'] })).rejects.toBe(error)
    expect(sink.events.at(-3).eventType).toBe(networkEvent)
    expect(sink.events.at(-1)).toMatchObject({
      payload: { reasonClass },
      metadata: { tags: ['failure', 'page'] },
    })
  },
)

test('a registered definition that cannot run fails its own dispatches and no others', async () => {
  ours.setHttpClient({})
  ours.registerISA({
    unfinished: { meta: {} },
    save: { meta: {}, request: { method: 'PUT', url: '/a' } },
    fine: { meta: {}, execute: () => 1 },
  })
  const pipeline = new ours.Pipeline()
  pipeline.start()
  await expect(pipeline.dispatch('unfinished', {})).rejects.toThrow('give it a `request`')
  await expect(pipeline.dispatch('save', {})).rejects.toThrow('needs a `put` method')
  await expect(pipeline.dispatch('absent', {})).rejects.toThrow('registerISA()')
  expect(await pipeline.dispatch('fine', {})).toBe(1)
})
