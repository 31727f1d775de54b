// What only a browser has: XMLHttpRequest, opaque responses and unhandled rejections.
import { expect, test } from '@playwright/test'
import { totalPhaseTime } from '../../src/recording/request-row'
import { dataOf } from '../support/recording'
import { useLoopbackPage } from './support/loopback-page'

const api = useLoopbackPage()

test.beforeEach(({ page }) =>
  page.evaluate(async (origin) => {
    const { setAmbientSink } = await import('/src/capture/event-sink.ts')
    const { watchRequests } = await import('/src/sources/requests/index.ts')
    window.events = []
    setAmbientSink({
      enabled: true,
      record: (event, timestamp) => window.events.push({ ...event, timestamp }),
    })
    window.stopWatching = watchRequests()
    window.api = origin
    window.xhr = (path, prepare) =>
      new Promise((resolve) => {
        const request = new XMLHttpRequest()
        const seen = []
        for (const type of ['load', 'error', 'abort', 'timeout'])
          request.addEventListener(type, () => seen.push(type))
        request.onloadend = () => resolve({ seen, status: request.status, text: request.responseText })
        request.open('GET', origin + path)
        prepare?.(request)
        request.send()
      })
  }, api.origin),
)

const rows = async (page) => dataOf(await page.evaluate(() => window.events)).rows
const outcomes = async (page) =>
  (await rows(page)).map(({ type, status, reasonClass }) => [type, status, reasonClass])

test('an XMLHttpRequest is an instruction, with its headers and its phases', async ({ page }) => {
  await page.evaluate(() =>
    window.xhr('/tasks/7?timing', (request) => request.setRequestHeader('X-Correlation-ID', 'c')),
  )
  await expect
    .poll(() => rows(page))
    .toMatchObject([
      {
        type: 'GET /tasks/:id',
        status: 'committed',
        correlationId: 'c',
        requests: [{ status: 200, attempts: [{ terminal: 'COMPLETED', protocol: 'http/1.1' }] }],
      },
    ])
})

test('each way that it can end is recorded, and looks to the app as it does unwatched', async ({ page }) => {
  const tryAll = () =>
    page.evaluate(async () => [
      await window.xhr('/text?status=503'),
      await window.xhr('/reset'),
      await window.xhr('/cut'),
      await window.xhr('/hang', (request) => (request.timeout = 20)),
      await window.xhr('/endless', (request) => (request.onprogress = () => request.abort())),
    ])
  const watched = await tryAll()
  await page.evaluate(() => window.stopWatching())

  expect(watched).toEqual(await tryAll())
  expect(await outcomes(page)).toEqual([
    ['GET /text', 'failed', 'http-5xx'],
    ['GET /reset', 'failed', 'network'],
    ['GET /cut', 'failed', 'network'],
    ['GET /hang', 'failed', 'timeout'],
    ['GET /endless', 'cancelled', 'cancelled'],
  ])
})

test('one that is used again, from its own handler or before it has ended, gives one instruction a use', async ({
  page,
}) => {
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        const request = new XMLHttpRequest()
        const send = (path) => (request.open('GET', window.api + path), request.send())
        request.onreadystatechange = () => {
          if (request.readyState !== request.DONE) return
          if (request.responseURL.endsWith('/first')) send('/second')
          else setTimeout(resolve)
        }
        send('/hang')
        send('/first')
      }),
  )
  expect(await outcomes(page)).toEqual([
    ['GET /hang', 'cancelled', 'cancelled'],
    ['GET /first', 'committed', null],
    ['GET /second', 'committed', null],
  ])
})

test('a retry from its error handler, and an abort once all has come, are not taken for failures', async ({
  page,
}) => {
  await page.evaluate(
    () =>
      new Promise((resolve) => {
        const request = new XMLHttpRequest()
        const send = (path) => (request.open('GET', window.api + path), request.send())
        request.onerror = () => send('/retry')
        request.onreadystatechange = () => {
          if (request.readyState !== request.DONE || request.status !== 200) return
          request.abort()
          setTimeout(resolve)
        }
        send('/reset')
      }),
  )
  expect(await outcomes(page)).toEqual([
    ['GET /reset', 'failed', 'network'],
    ['GET /retry', 'committed', null],
  ])
})

test('a synchronous one still returns or throws', async ({ page }) => {
  const results = await page.evaluate(() =>
    ['/text', '/reset'].map((path) => {
      const request = new XMLHttpRequest()
      request.open('GET', window.api + path, false)
      try {
        request.send()
        return request.responseText
      } catch (error) {
        return error.name
      }
    }),
  )
  expect(results).toEqual(['任务', 'NetworkError'])
  expect((await rows(page)).map(({ status }) => status)).toEqual(['committed', 'failed'])
})

test('an opaque response is not a failure', async ({ page }) => {
  expect(await page.evaluate(async () => (await fetch(`${window.api}/text`, { mode: 'no-cors' })).type)).toBe(
    'opaque',
  )
  await expect.poll(() => outcomes(page)).toEqual([['GET /text', 'committed', null]])
})

test('a rejection that the app does not handle is still reported as unhandled', async ({ page }) => {
  const reported = page.waitForEvent('pageerror')
  await page.addScriptTag({ content: 'fetch(`${window.api}/reset`)' })
  expect((await reported).message).toBe('Failed to fetch')
})

test('a retry from its timeout handler leaves a timeout behind', async ({ page }) => {
  await page.evaluate(async () => {
    for (const handler of ['ontimeout', 'onreadystatechange']) {
      await new Promise((resolve) => {
        const request = new XMLHttpRequest()
        const send = (path, timeout) => {
          request.open('GET', window.api + path)
          request.timeout = timeout
          request.send()
        }
        request[handler] = () =>
          request.readyState === request.DONE && request.status === 0 && send('/text', 0)
        request.onload = resolve
        send('/hang', 20)
      })
    }
  })
  const retried = [
    ['GET /hang', 'failed', 'timeout'],
    ['GET /text', 'committed', null],
  ]
  expect(await outcomes(page)).toEqual([...retried, ...retried])
})

for (const timings of ['timing', 'hidden']) {
  test(`a reply that waits for a busy page is not blamed on the network (${timings})`, async ({ page }) => {
    await page.evaluate(async (timings) => {
      const response = fetch(`${window.api}/tasks?delay=20&${timings}`)
      for (const until = performance.now() + 700; performance.now() < until;);
      await (await response).json()
    }, timings)
    const time = async (phase) => totalPhaseTime((await rows(page))[0].requests, phase)
    await expect.poll(() => time('DISPATCH')).toBeGreaterThan(350)
    expect(await time('TTFB')).toBeLessThan(350)
  })
}

test('a request that waited for a connection says so, though the app never reads its body', async ({
  page,
}) => {
  await page.evaluate(async () => {
    const options = { cache: 'no-store' }
    for (let poll = 0; poll < 6; poll++)
      fetch(`${window.api}/poll?delay=600`, options).then((reply) => reply.text())
    window.saved = await fetch(`${window.api}/save?timing`, options)
  })
  const waited = async () => totalPhaseTime((await rows(page)).at(-1).requests, 'QUEUE')
  await expect.poll(waited).toBeGreaterThan(300)
  expect(await page.evaluate(() => window.saved.json())).toMatchObject({ url: '/save?timing' })
})
