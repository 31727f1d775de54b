import { expect, ready, reloadAfter, test, withDatabase } from './support/storage'

/** Gives the page `dispatch(payload)`, on a real pipeline that finds the logger by itself. */
const addPipeline = (page) =>
  page.evaluate(() => {
    const execute = async (payload) => (await payload.until, payload)
    const isa = { save: { meta: { resourceIdentifier: () => [] }, execute } }
    const pipeline = new window.Pipeline({ isa })
    pipeline.start()
    window.dispatch = (payload) => pipeline.dispatch('save', payload)
  })

const storedPayload = async () =>
  (await window.frontcpu.logger.getEventsByType('instruction.created'))[0].payload.payload

test('a BigInt, a Map and a cycle leave the dispatch alone, and survive a reload', async ({ profile }) => {
  const page = await profile.tab()
  await addPipeline(page)
  const untouched = await page.evaluate(async () => {
    const payload = { big: 10n, map: new Map([['a', new Set([new Date(5)])]]), node: document.body }
    payload.self = payload
    return (await window.dispatch(payload)) === payload && payload.self === payload
  })
  expect(untouched).toBe(true)
  await reloadAfter(page)
  const found = await page.evaluate(`(${storedPayload})().then(({ big, map, self, node }) =>
    [big, [...map.get('a')][0].getTime(), self, node])`)
  expect(found).toEqual([10n, 5, '[Circular]', '[DOM node BODY]'])
})

test("an app's own error comes back with its name and its fields", async ({ profile }) => {
  const page = await profile.tab()
  const found = await page.evaluate(async () => {
    const { collector, logger, debugger: debug } = window.frontcpu
    const error = Object.assign(new Error('too late'), { name: 'ConflictError', status: 409 })
    collector.emit({ eventType: 'instruction.failed', instructionId: 'a', payload: { error } })
    const lists = [await logger.query(), (await debug.replayInstruction('a')).events]
    return lists.map(([{ payload }]) => [String(payload.error), payload.error.status])
  })
  expect(found).toEqual(Array(2).fill(['ConflictError: too late', 409]))
})

test('a reactive payload is stored as it was at dispatch', async ({ profile }) => {
  const page = await profile.tab()
  await addPipeline(page)
  await reloadAfter(page, () => {
    const state = window.reactive({ task: { tags: ['before'] } })
    window.dispatch({ task: state.task })
    state.task.tags[0] = 'after'
  })
  expect(await page.evaluate(storedPayload)).toEqual({ task: { tags: ['before'] } })
})

test('of 400,000 items only the first are read, and the copy says how many there were', async ({
  profile,
}) => {
  const page = await profile.tab()
  const reads = await page.evaluate(() => {
    let reads = 0
    const items = new Proxy(Array(400_000).fill({ id: 1 }), { get: (target, key) => (reads++, target[key]) })
    window.frontcpu.collector.onInstructionCreated({ id: 'a', type: 'load', payload: { items } })
    return reads
  })
  expect(reads).toBeLessThan(1100)
  await reloadAfter(page)
  expect((await page.evaluate(storedPayload)).items.at(-1)).toMatch(/400,?000/)
})

for (const [name, jump] of [
  ['jumps an hour back', -3_600_000],
  ['runs on through a night of sleep', 8 * 3_600_000],
]) {
  test(`when the wall clock ${name}, durations hold and later events follow it`, async ({ profile }) => {
    const page = await profile.tab()
    await addPipeline(page)
    const { slowest, wall } = await page.evaluate(async (jump) => {
      const { promise: until, resolve } = Promise.withResolvers()
      const across = window.dispatch({ name: 'across', until })
      const { now } = Date
      Date.now = () => now() + jump
      await window.dispatch({ name: 'later' })
      resolve()
      await across
      return { slowest: await window.frontcpu.debugger.getSlowestInstructions(), wall: Date.now() }
    }, jump)
    expect(slowest).toHaveLength(2)
    for (const { duration, events } of slowest) {
      expect(duration).toBeGreaterThanOrEqual(0)
      expect(duration).toBeLessThan(60_000)
      const expected = events[0].payload.payload.name === 'later' ? wall : wall - jump
      for (const { timestamp } of events) expect(Math.abs(timestamp - expected)).toBeLessThan(60_000)
    }
  })
}

test('a secret is in no export, not in IndexedDB and not in the spill', async ({ profile, site }) => {
  const SECRET = 'hunter2hunter2'
  const page = await profile.tab({ options: { redact: { keys: ['ssn'] } } })
  const exports = await page.evaluate(async (secret) => {
    const { collector, logger, recordings } = window.frontcpu
    const emit = (id) => {
      collector.onInstructionCreated({
        id,
        type: 'login',
        payload: { password: secret, ssn: secret, user: 'ada' },
      })
      collector.onOptimisticApplied(id, 'login', 'c', { session: { accessToken: secret } })
      const payload = {
        method: 'GET',
        url: `https://example.com/?api_key=${secret}`,
        headers: { Authorization: secret },
      }
      collector.emit({ eventType: 'network.request_sent', instructionId: id, payload })
      collector.emit({ eventType: 'instruction.committed', instructionId: id })
    }
    emit('stored')
    const formats = ['json', 'csv', 'har', 'chrome-trace', 'otlp']
    const texts = await Promise.all(formats.map(async (format) => (await logger.exportFile(format)).text()))
    const event = {
      eventType: 'instruction.created',
      instructionId: 'i',
      timestamp: 1,
      payload: { ssn: secret },
    }
    await recordings.import(new File([JSON.stringify([event])], 'events.json'))
    addEventListener('pagehide', () => emit('spilled'))
    return texts.join()
  }, SECRET)
  await page.goto(`${site.url}/blank`)
  expect(await page.evaluate(() => localStorage.length)).toBe(1)
  // The spill is packed, so it is searched after it has been moved to the database.
  await page.goto(site.url)
  const stored = await withDatabase(await ready(page), async (db, settled) => {
    const rows = await settled(db.transaction('segments').objectStore('segments').getAll())
    return rows.map(({ text, buffer }) => text + new TextDecoder().decode(buffer)).join()
  })
  expect(stored).toContain('spilled')
  for (const text of [exports, stored]) {
    expect(text).toContain('ada')
    expect(text).not.toContain(SECRET)
  }
})

test('ingestBatch keeps ids and times, and takes nothing of a bad batch', async ({ profile }) => {
  const page = await profile.tab()
  const event = { eventId: 'mine-007', eventType: 'custom', timestamp: 12.5, extra: { kept: true } }
  const ingest = (events) => page.evaluate((events) => window.frontcpu.logger.ingestBatch(events), events)
  await expect(ingest([event, { timestamp: 1 }])).rejects.toThrow('Event 1 has no eventType')
  await expect(ingest(null)).rejects.toThrow('Expected an array')
  await ingest([event])
  await reloadAfter(page, (event) => window.frontcpu.collector.emit({ ...event, timestamp: 13 }), event)
  expect(await page.evaluate(() => window.frontcpu.logger.query())).toMatchObject([
    event,
    { ...event, timestamp: 13 },
  ])
})

test('starting the logger again gives the same one, with more redaction rules', async ({ profile }) => {
  const page = await profile.tab({ options: { redact: { keys: ['first'] } } })
  const same = await page.evaluate(() => {
    const client = window.startLogger({ redact: { keys: ['second'] } })
    client.collector.onInstructionCreated({ id: 'a', type: 't', payload: { first: 'x', second: 'y' } })
    return client === window.client
  })
  expect([same, page.workers().length]).toEqual([true, 1])
  expect(await page.evaluate(storedPayload)).toEqual({ first: '[redacted]', second: '[redacted]' })
})
