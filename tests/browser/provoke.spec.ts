import { expect, test } from '@playwright/test'
import { dataOf } from '../support/recording'
import { useLoopbackPage } from './support/loopback-page'

const api = useLoopbackPage()

/** Both clients give `{ status, text }`, or the name of the error. */
const start = (page, configured) =>
  page.evaluate(
    async ([origin, configured]) => {
      const { setAmbientSink } = await import('/src/capture/event-sink.ts')
      const { watchRequests } = await import('/src/sources/requests/index.ts')
      const { startProvoking } = await import('/src/sources/requests/provoke/index.ts')
      window.events = []
      setAmbientSink({
        enabled: true,
        record: (event, timestamp) => window.events.push({ ...event, timestamp }),
      })
      window.frontcpu = {}
      watchRequests()
      startProvoking(configured)
      window.api = origin
      window.clients = {
        fetch: (path, signal) =>
          fetch(origin + path, { signal }).then(
            async (response) => ({ status: response.status, text: await response.text() }),
            ({ name }) => name,
          ),
        xhr: (path, signal) =>
          new Promise((resolve) => {
            const xhr = new XMLHttpRequest()
            xhr.onload = () => resolve({ status: xhr.status, text: xhr.responseText })
            xhr.onerror = () => resolve('TypeError')
            xhr.onabort = () => resolve('AbortError')
            signal?.addEventListener('abort', () => xhr.abort())
            xhr.open('GET', origin + path)
            xhr.send()
          }),
      }
      window.held = async () => {
        while (!window.events.some(({ eventType }) => eventType === 'provoke.applied'))
          await new Promise((resolve) => setTimeout(resolve, 5))
      }
    },
    [api.origin, configured],
  )

const events = (page) => page.evaluate(() => window.events)
const applied = async (page) =>
  (await events(page))
    .filter(({ eventType }) => eventType === 'provoke.applied')
    .map(({ payload }) => payload)
function sentBy(page) {
  const paths = []
  page.on(
    'request',
    (request) => request.url().startsWith(api.origin) && paths.push(new URL(request.url()).pathname),
  )
  return paths
}

for (const client of ['fetch', 'xhr']) {
  test(`${client}: reorder lets a later request overtake, and an abort ends a held one at once`, async ({
    page,
  }) => {
    await start(page, { mode: 'reorder' })
    const order = await page.evaluate(async (name) => {
      const order = []
      const get = async (path, signal) => order.push([path, await window.clients[name](path, signal)])
      const older = get('/text?older')
      await window.held()
      await Promise.all([older, get('/text?newer')])

      window.events.length = 0
      const controller = new AbortController()
      const aborted = get('/text?aborted', controller.signal)
      await window.held()
      controller.abort()
      await Promise.race([aborted, new Promise((resolve) => setTimeout(resolve))])
      return order
    }, client)

    const reply = { status: 200, text: '任务' }
    expect(order).toEqual([
      ['/text?newer', reply],
      ['/text?older', reply],
      ['/text?aborted', 'AbortError'],
    ])
    expect(dataOf(await events(page)).rows.filter(({ status }) => status === 'cancelled')).toHaveLength(1)
  })

  test(`${client}: slow delays what matches, and the network is not blamed`, async ({ page }) => {
    await start(page, { mode: 'slow', match: 'GET */tasks/*', seed: 3 })
    await page.evaluate(
      (name) => Promise.all(['/tasks/1', '/text'].map((path) => window.clients[name](path))),
      client,
    )

    const [began, ended, ...others] = await applied(page)
    expect([began, others]).toEqual([
      { mode: 'slow', match: 'GET */tasks/*', seed: 3, requestId: ended.requestId },
      [],
    ])
    expect(ended.delay).toBeGreaterThan(495)
    const all = await events(page)
    const [slowed] = dataOf(all).rows
    const phases = slowed.requests[0].attempts[0].phaseTimes.reduce((sum, time) => sum + (time || 0), 0)
    expect(phases + ended.delay).toBeLessThan(slowed.end - slowed.start + 1)
  })

  test(`${client}: fail sends nothing, and lose-reply sends once`, async ({ page }) => {
    const sent = sentBy(page)
    await start(page)
    const results = await page.evaluate(async (name) => {
      const results = []
      for (const mode of ['fail', 'lose-reply', null]) {
        window.frontcpu.provoke(mode && { mode })
        results.push(await window.clients[name](`/text?${mode}`))
      }
      return results
    }, client)

    expect(results).toEqual([
      { status: 500, text: '{"message":"Provoked by FrontCPU"}' },
      'TypeError',
      { status: 200, text: '任务' },
    ])
    expect(sent).toEqual(['/text', '/text'])
    await expect
      .poll(async () => dataOf(await events(page)).rows.map(({ reasonClass }) => reasonClass))
      .toEqual(['http-5xx', 'network', null])
  })
}

test('a provoked XHR shows the events and states of a real one, and can be used again', async ({ page }) => {
  await start(page)
  const stories = await page.evaluate(async () => {
    const xhr = new XMLHttpRequest()
    let story
    for (const type of ['readystatechange', 'loadstart', 'load', 'error', 'abort', 'timeout', 'loadend'])
      xhr.addEventListener(type, () => story.push(`${type} ${xhr.readyState} ${xhr.status}`))
    async function tell(mode, path, { timeout = 0, whileHeld } = {}) {
      window.frontcpu.provoke(mode && { mode })
      window.events.length = 0
      story = []
      const ended = new Promise((resolve) => (xhr.onloadend = () => setTimeout(resolve)))
      xhr.open('GET', window.api + path)
      xhr.timeout = timeout
      xhr.send()
      if (whileHeld && mode) await window.held()
      whileHeld?.()
      await ended
      return [...new Set(story), xhr.readyState]
    }
    const abort = { whileHeld: () => xhr.abort() }
    const stop = { whileHeld: () => window.frontcpu.provoke(null) }
    return [
      [await tell('slow', '/text', stop), await tell(null, '/text')],
      [await tell('fail', '/text'), await tell(null, '/text?status=500')],
      [await tell('lose-reply', '/text'), await tell(null, '/reset')],
      [await tell('slow', '/text', abort), await tell(null, '/hang', abort)],
      [await tell('slow', '/text', { timeout: 200 }), await tell(null, '/hang', { timeout: 20 })],
    ]
  })
  for (const [provoked, real] of stories) expect(provoked).toEqual(real)
})

test('the page says that it is provoked, follows another tab, and keeps that over a reload', async ({
  page,
  context,
}) => {
  const badge = page.getByText('FrontCPU is provoking')
  await start(page, { mode: 'slow' })
  await expect(badge).toHaveText('FrontCPU is provoking: slow')
  await page.reload()
  await start(page)
  await expect(badge).toHaveCount(0)

  const dashboard = await context.newPage()
  await dashboard.goto(page.url())
  const set = (settings) =>
    dashboard.evaluate(
      async (settings) => (await import('/src/capture/provoke/settings.ts')).writeProvoke(settings),
      settings,
    )
  await set({ mode: 'fail', match: '<b>*' })
  await expect(badge).toHaveText('FrontCPU is provoking: fail · <b>*')
  await page.reload()
  await start(page, { mode: 'slow' })
  await expect(badge).toHaveText(/fail/)
  await set(null)
  await expect(badge).toHaveCount(0)
  await expect(page.evaluate(() => window.frontcpu.provoke({ mode: 'race' }))).rejects.toThrow(
    'mode must be one of reorder, slow, fail, lose-reply, not "race"',
  )
})

test("a pipeline's own request is provoked too, and recorded once", async ({ page }) => {
  const sent = sentBy(page)
  await start(page, { mode: 'fail' })
  await page.evaluate(async () => {
    const { Pipeline } = await import('/src/cpu/pipeline.ts')
    const pipeline = new Pipeline({
      isa: { save: { meta: {}, request: { method: 'PUT', url: `${window.api}/tasks/1` } } },
    })
    pipeline.start()
    await pipeline.dispatch('save', {}).catch(() => undefined)
  })
  await expect
    .poll(async () => dataOf(await events(page)).rows)
    .toMatchObject([{ type: 'save', status: 'failed', requests: [{ status: 500 }] }])
  expect([sent, await applied(page)]).toMatchObject([[], [{ mode: 'fail' }]])
})
