import { expect, test } from '@playwright/test'
import { useLoopbackPage } from './support/loopback-page'

const api = useLoopbackPage()

test.beforeEach(({ page }) =>
  page.evaluate(async (origin) => {
    const { Pipeline, pipelineSink } = await import('/src/index.ts')
    window.story = []
    window.events = []
    window.pipeline = new Pipeline({
      sink: pipelineSink({ enabled: true, record: (event) => window.events.push(event) }),
      isa: {
        save: {
          meta: {},
          request: { method: 'PATCH', url: ({ path }) => origin + path },
          optimistic: { enabled: true, apply: () => ({}), rollback: () => window.story.push('rolled back') },
          commit: () => void window.story.push('committed'),
        },
      },
    })
    window.pipeline.start()
    window.pipeline.on('task.updated', ({ data }) => window.story.push(`pushed ${data.title}`))
    const source = new EventSource(`${origin}/events`)
    window.pipeline.connect(source)
    await new Promise((resolve) => source.addEventListener('open', resolve))
  }, api.origin),
)

const save = (page, path) =>
  page.evaluate((path) => window.pipeline.dispatch('save', { path, title: 'mine' }).catch(() => {}), path)
const expectStory = (page) => expect.poll(() => page.evaluate(() => window.story))
const payloads = (page, type) =>
  page.evaluate(
    (type) => window.events.filter((event) => event.eventType === type).map(({ payload }) => payload),
    type,
  )

test("an instruction's own echo is dropped, and someone else's change is delivered", async ({ page }) => {
  await save(page, '/tasks/1?echo&delay=100')
  api.push({ type: 'task.updated', correlationId: 'theirs', data: { title: 'theirs' } })

  await expectStory(page).toEqual(['committed', 'pushed theirs'])
  expect(await payloads(page, 'interrupt.deduplicated')).toEqual([{ type: 'task.updated' }])
})

test('the echo of an instruction that failed is delivered after its rollback', async ({ page }) => {
  await save(page, '/tasks/1?echo&delay=100&status=504')
  await expectStory(page).toEqual(['rolled back', 'pushed mine'])
})

test("the phases of a pipeline's request are recorded, the late ones too", async ({ page }) => {
  await save(page, '/tasks/1?timing')
  await expect
    .poll(async () => (await payloads(page, 'network.phase')).map(({ phase }) => phase))
    .toEqual(expect.arrayContaining(['TTFB', 'READ', 'COMPLETED', 'QUEUE']))
})

test('a message port is heard without being started by hand', async ({ page }) => {
  const heard = await page.evaluate(async () => {
    const { Pipeline } = await import('/src/index.ts')
    const pipeline = new Pipeline()
    const { port1, port2 } = new MessageChannel()
    pipeline.connect(port1)
    port2.postMessage({ type: 'synced', data: 7 })
    return new Promise((resolve) => pipeline.on('synced', ({ data }) => resolve(data)))
  })
  expect(heard).toBe(7)
})
