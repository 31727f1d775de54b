import {
  expect,
  expectExactly,
  LAN_HOST,
  list,
  notices,
  open,
  ownId,
  ready,
  record,
  reloadAfter,
  stats,
  test,
  total,
} from './support/storage'

const spillBytes = (page) => page.evaluate(() => Object.entries(localStorage).flat().join('').length * 2)

/** Has the worker go on receiving, but never confirm. */
const stallStorage = (page) =>
  page.workers()[0].evaluate(() => {
    const { setTimeout: original } = self
    self.setTimeout = (callback) => original(callback, 1e9)
  })

test.use({ onDisk: true })

test('a reload in the task that emitted loses and doubles nothing, time after time', async ({ profile }) => {
  const page = await profile.tab()
  const id = await ownId(page)
  let expected = 0
  for (const [round, count] of [1, 3, 49, 50, 51, 400, 1, 2000, 7, 120].entries()) {
    await page.evaluate((round) => window.work(`early${round}`, 30), round)
    // So that the reload meets the earlier events at every step of their way to the disk.
    await page.waitForTimeout(round * 30)
    await reloadAfter(page, ([round, count]) => window.work(`late${round}`, count, 100), [round, count])
    await expectExactly(page, (expected += 2 * (30 + count)))
  }
  expect(await list(page)).toMatchObject([{ id, events: expected }])
  expect(await spillBytes(page)).toBe(0)
})

test('pages that leave before their worker has started lose nothing', async ({ profile, site }) => {
  const page = await profile.tab()
  await record(page, 'first', 5)
  site.workerPrelude = 'await new Promise(() => {})'
  for (let round = 0; round < 3; round++) {
    await page.reload()
    await page.evaluate((round) => window.work(`brief${round}`, 5), round)
  }
  site.workerPrelude = ''
  await reloadAfter(page)
  await expectExactly(page, 40)
})

test('a recording goes on after a visit to another page, with what the unload handlers emit', async ({
  profile,
  site,
}) => {
  const page = await profile.tab()
  await page.evaluate(() => {
    addEventListener('beforeunload', () => window.work('beforeunload', 1))
    addEventListener('pagehide', () => window.work('pagehide', 1))
    window.work('before', 1)
  })
  await page.goto(`${site.url}/blank`)
  await page.goto(site.url)
  await expectExactly(await ready(page), 6)
})

test('a page that comes back from the back-forward cache records on', async ({ profile }) => {
  const page = await profile.tab()
  await page.evaluate(() => {
    window.work('before', 10)
    dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }))
  })
  await expect.poll(() => page.workers().length).toBe(0)
  await page.evaluate(() => dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true })))
  await record(page, 'after', 10)
  await expectExactly(page, 40)
  expect(await spillBytes(page)).toBe(0)
})

test('an instruction cut off by a reload is interrupted, and the mark is no event', async ({ profile }) => {
  const page = await profile.tab()
  await reloadAfter(page, () => window.frontcpu.collector.onInstructionCreated({ id: 'a', type: 'save' }))
  const { rows } = await page.evaluate(() => window.frontcpu.logger.queryInstructions('status:interrupted'))
  expect(rows.map(({ instructionId }) => instructionId)).toEqual(['a'])
  await expectExactly(page, 1)
})

test('closing the tab loses nothing, and the next tab has a recording of its own @slow', async ({
  profile,
}) => {
  for (let round = 0; round < 6; round++) {
    const page = await profile.tab()
    const id = await ownId(page)
    await record(page, 'stored', 20)
    await stallStorage(page)
    await page.evaluate(() => window.work('last', 35))
    const closed = page.waitForEvent('close')
    await page.close({ runBeforeUnload: round % 2 === 0 })
    await closed

    const next = await profile.tab()
    expect(await total(next)).toBe(0)
    await expect.poll(async () => (await open(next, id)).events).toBe(110)
    await expectExactly(next, 110)
    await next.close()
  }
  // The six tabs that recorded nothing have left nothing.
  const last = await profile.tab()
  await expect.poll(async () => (await list(last)).length).toBe(6 + 1)
})

test('a page that stays after beforeunload takes its spill back', async ({ profile }) => {
  const page = await profile.tab()
  await page.evaluate(() => (window.work('a', 10), dispatchEvent(new Event('beforeunload'))))
  await expect.poll(() => spillBytes(page)).toBe(0)
  await reloadAfter(page)
  await expectExactly(page, 20)
})

test('a spill takes at most 2 MB, and the rest shows as a gap of the exact size', async ({
  profile,
  site,
}) => {
  const page = await profile.tab()
  await stallStorage(page)
  await page.evaluate(() => window.work('large', 3000, 2000))
  await page.goto(`${site.url}/blank`)
  expect(await spillBytes(page)).toBeGreaterThan(1_000_000)
  expect(await spillBytes(page)).toBeLessThanOrEqual(2_000_000)
  await page.goto(site.url)
  const { totalEvents, dropped } = await stats(await ready(page))
  expect(dropped).toBeGreaterThan(0)
  expect(totalEvents + dropped).toBe(6000)
  await expect.poll(() => notices(page)).toEqual(['dropped'])
})

test(
  'after the browser is killed, all that is older than a second is there, and whole',
  { tag: '@slow' },
  async ({ profile }) => {
    for (let round = 0; round < 3; round++) {
      const page = await profile.tab()
      const id = await ownId(page)
      await page.evaluate(() => {
        window.ticks = 0
        setInterval(() => window.work(`tick${window.ticks++}`, 5, 500), 10)
      })
      await page.waitForTimeout(600 + round * 130)
      const promised = await page.evaluate(() => window.ticks * 10)
      await page.waitForTimeout(1000)
      await profile.kill()

      await profile.launch()
      const next = await profile.tab()
      const { events } = await open(next, id)
      expect(events).toBeGreaterThanOrEqual(promised)
      await expectExactly(next, events)
      expect(await notices(next)).toEqual([])
      const ticks = Object.keys((await stats(next)).instructionCounts)
      expect(ticks).toEqual(ticks.map((_, tick) => `tick${tick}`))
    }
  },
)

test('a hidden tab, whose timers do not fire, stores every event, and not with a message for each', async ({
  profile,
}) => {
  const page = await profile.tab()
  const id = await ownId(page)
  const messages = await page.evaluate(async () => {
    Object.defineProperty(document, 'hidden', { value: true })
    window.setTimeout = () => 0
    let messages = 0
    const { postMessage } = Worker.prototype
    Worker.prototype.postMessage = function (...args) {
      messages++
      return postMessage.apply(this, args)
    }
    for (let task = 0; task < 40; task++) {
      window.work(`task${task}`, 1)
      await scheduler.postTask(() => {}, { priority: 'background' })
    }
    return messages
  })
  expect(messages).toBeLessThan(10)

  const follower = await profile.tab()
  await open(follower, id)
  await expect.poll(() => total(follower)).toBe(80)
})

test('a worker that dies is replaced, and nothing is lost or doubled', async ({ profile }) => {
  const page = await profile.tab()
  for (let round = 1; round <= 6; round++) {
    await record(page, `stored${round}`, 100)
    await page.evaluate((round) => window.work(`unconfirmed${round}`, 130), round)
    await page.waitForTimeout(round * 40)
    const replaced = page.waitForEvent('worker')
    await page
      .workers()
      .at(-1)
      .evaluate(() => void setTimeout(() => self.close()))
    await page.evaluate((round) => window.work(`meanwhile${round}`, 20), round)
    await replaced
    await expectExactly(page, round * 500)
  }
  await reloadAfter(page)
  await expectExactly(page, 3000)
})

test('a question that the worker dies under is answered by the next', async ({ profile }) => {
  const page = await profile.tab()
  await record(page, 'a', 10)
  await page.workers()[0].evaluate(() => void (self.postMessage = () => self.close()))
  expect(await total(page)).toBe(20)
})

test('events that come faster than the worker takes them are dropped and counted', async ({ profile }) => {
  const page = await profile.tab()
  await page.evaluate(() => {
    const text = 'x'.repeat(10_000)
    for (let number = 0; number < 20_000; number++) {
      window.frontcpu.collector.emit({ eventType: 'flood', payload: number + text })
    }
  })
  const { totalEvents, dropped } = await stats(page)
  expect(totalEvents).toBeLessThan(7_000)
  expect(totalEvents + dropped).toBe(20_000)
  await expect.poll(() => notices(page)).toEqual(['dropped'])

  await page.evaluate(() => window.frontcpu.logger.flush())
  await reloadAfter(page, () => window.work('after', 5))
  expect(await stats(page)).toMatchObject({ totalEvents: totalEvents + 10, dropped })
})

test('on plain http, tabs record, follow each other and outlive their worker @slow', async ({ profile }) => {
  const page = await profile.tab({ host: LAN_HOST })
  expect(await page.evaluate(() => [navigator.locks, crypto.randomUUID])).toEqual([undefined, undefined])
  await reloadAfter(page, () => window.work('a', 60))
  await expectExactly(page, 120)

  const follower = await profile.tab({ host: LAN_HOST })
  const id = await ownId(page)
  await expect.poll(() => open(follower, id)).toMatchObject({ live: true, events: 120 })

  await page.workers()[0].evaluate(() => void setTimeout(() => self.close()))
  await record(page, 'b', 5)
  await expectExactly(page, 130)
  await expect.poll(() => total(follower)).toBe(130)
  await page.close()
  await expect.poll(() => open(follower, id)).toMatchObject({ live: false, events: 130 })
})
