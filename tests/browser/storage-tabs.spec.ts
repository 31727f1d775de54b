import {
  expect,
  expectExactly,
  list,
  open,
  ownId,
  ready,
  record,
  reloadAfter,
  stats,
  status,
  test,
  total,
} from './support/storage'

test('two tabs that write at once each keep exactly their own events', async ({ profile }) => {
  const tabs = [await profile.tab(), await profile.tab()]
  for (let round = 1; round <= 3; round++) {
    await Promise.all(
      tabs.map(async (page, tab) => {
        for (let step = 0; step < 10; step++) await record(page, `tab${tab}.${round}.${step}`, 20 + tab)
        await reloadAfter(page, (name) => window.work(name, 50), `tab${tab}.${round}`)
      }),
    )
    for (const [tab, page] of tabs.entries()) await expectExactly(page, round * (500 + 20 * tab))
  }
  expect((await list(tabs[0])).map(({ events }) => events).sort()).toEqual([1500, 1560])
})

test('a duplicated tab and a frame start recordings of their own', async ({ profile }) => {
  const page = await profile.tab()
  await record(page, 'original', 5)
  // Like duplicating a tab, this copies its sessionStorage.
  const [copy] = await Promise.all([
    page.waitForEvent('popup'),
    page.evaluate(() => void open(location.href)),
  ])
  await copy.waitForLoadState()
  await record(await ready(copy), 'copy', 2)
  await page.evaluate(async () => {
    const frame = document.body.appendChild(Object.assign(document.createElement('iframe'), { src: '/' }))
    await new Promise((resolve) => (frame.onload = resolve))
    frame.contentWindow.work('frame', 1)
    await frame.contentWindow.frontcpu.logger.flush()
  })
  await reloadAfter(page)
  await expectExactly(page, 10)
  expect((await list(page)).map(({ events }) => events).sort((a, b) => a - b)).toEqual([2, 4, 10])
})

test('if two tabs do claim one recording, the first moves on to a new one', async ({ profile, site }) => {
  const first = await profile.tab()
  await record(first, 'shared', 5)
  const recording = await ownId(first)
  const second = await profile.blankTab()
  await second.evaluate(
    (note) => sessionStorage.setItem('frontcpu.tab', note),
    JSON.stringify({ recording, left: true }),
  )
  await second.goto(site.url)
  await record(await ready(second), 'second', 1)
  await record(first, 'first', 3)
  await expectExactly(second, 12)
  await expectExactly(first, 6)
})

test('a tab follows another live, through merges, a reload, eviction and its end', async ({ profile }) => {
  const writer = await profile.tab({ options: { maxEvents: 5000 } })
  const follower = await profile.tab()
  expect(await open(follower, await ownId(writer))).toMatchObject({ live: true, own: false, events: 0 })

  for (let step = 0; step < 80; step++) await record(writer, `step${step}`, 10)
  await reloadAfter(writer, () => window.work('reloading', 10))
  await expect.poll(() => total(follower)).toBe(1620)
  await expectExactly(follower, 1620)

  await record(writer, 'many', 3000)
  const { totalEvents, evicted, instructionCounts } = await stats(writer)
  expect(totalEvents + evicted).toBe(7620)
  await expect.poll(() => stats(follower)).toMatchObject({ totalEvents, evicted, instructionCounts })

  await writer.evaluate(() => window.work('closing', 1))
  await writer.close({ runBeforeUnload: true })
  await expect.poll(async () => (await status(follower)).open.live).toBe(false)
  await expect.poll(async () => (await stats(follower)).instructionCounts.closing).toBe(1)
})

test("a follower writes to its own recording, and can neither clear nor delete the other's", async ({
  profile,
}) => {
  const [writer, follower] = [await profile.tab(), await profile.tab()]
  await record(writer, 'theirs', 5)
  const id = await ownId(writer)
  await open(follower, id)
  await record(follower, 'mine', 1)
  await expect(follower.evaluate(() => window.frontcpu.logger.clear())).rejects.toThrow(
    'Another tab is writing',
  )
  await expect(follower.evaluate((id) => window.frontcpu.recordings.remove(id), id)).rejects.toThrow(
    'Another tab',
  )
  await expectExactly(follower, 10)

  await follower.evaluate((id) => window.frontcpu.recordings.update(id, { name: 'Bug', pinned: true }), id)
  await record(writer, 'more', 1)
  expect((await list(writer)).find(({ own }) => own)).toMatchObject({ name: 'Bug', pinned: true, events: 12 })

  await writer.evaluate(() => window.frontcpu.logger.clear())
  await expect.poll(() => total(follower)).toBe(0)
  await open(follower, await ownId(follower))
  await expectExactly(follower, 2)
})

test('create and remove move the tab to a new recording, which survives a reload', async ({ profile }) => {
  const page = await profile.tab()
  const first = await ownId(page)
  await page.evaluate(async () => {
    window.work('old', 3)
    const created = window.frontcpu.recordings.create('Second')
    window.work('new', 4)
    await created
  })
  await reloadAfter(page, () => window.work('newer', 1))
  await expectExactly(page, 10)
  expect(await list(page)).toMatchObject([
    { name: 'Second', own: true },
    { id: first, events: 6, live: false },
  ])

  await page.evaluate((id) => window.frontcpu.recordings.remove(id), await ownId(page))
  await reloadAfter(page, () => window.work('third', 1))
  expect((await list(page)).map(({ events }) => events)).toEqual([2, 6])
  await expect(open(page, 'nothing')).rejects.toThrow('There is no recording with the id "nothing"')
})
