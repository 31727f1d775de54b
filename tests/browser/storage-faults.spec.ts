import {
  expect,
  expectExactly,
  list,
  notices,
  open,
  ownId,
  record,
  reloadAfter,
  stats,
  status,
  test,
  total,
  withDatabase,
} from './support/storage'

async function expectMemoryOnly(page, kind) {
  await expect.poll(() => status(page)).toMatchObject({ memoryOnly: true })
  expect(await notices(page)).toContain(kind)
}

/** Makes the next writes of a segment fail as a full disk does: the transaction aborts, with the cause inside. */
const refuseWrites = (page, times) =>
  page.workers()[0].evaluate((times) => {
    self.refusals = times
    const { put } = IDBObjectStore.prototype
    IDBObjectStore.prototype.put = function (...args) {
      if (this.name !== 'segments' || self.refusals-- <= 0) return put.apply(this, args)
      const inner = new DOMException('', 'QuotaExceededError')
      throw Object.assign(new Error('The transaction was aborted.'), { name: 'AbortError', inner })
    }
  }, times)

/** Leaves an old recording and a pinned one behind, and returns the tab, now writing a third. */
async function tabWithHistory(profile) {
  const page = await profile.tab()
  await page.evaluate(async () => {
    const { recordings } = window.frontcpu
    await recordings.update((await recordings.create('pinned')).id, { pinned: true })
    window.work('pinned', 10)
    await recordings.create('old')
    window.work('old', 10)
    await recordings.create('current')
  })
  return page
}

const names = async (page) => (await list(page)).map(({ name }) => name).sort()

test.use({ onDisk: true })

test('a quota error inside an AbortError prunes the oldest unpinned recording, and tries again', async ({
  profile,
}) => {
  const page = await tabWithHistory(profile)
  await refuseWrites(page, 1)
  await record(page, 'new', 10)
  await expect
    .poll(() => status(page))
    .toMatchObject({ memoryOnly: false, notices: [{ kind: 'pruned-recordings', count: 1 }] })
  await reloadAfter(page)
  await expectExactly(page, 20)
  expect(await names(page)).toEqual(['current', 'pinned'])
})

test('when pruning does not help, recording goes on in memory, and returns to disk when it can', async ({
  profile,
}) => {
  const page = await tabWithHistory(profile)
  await record(page, 'stored', 5)
  await refuseWrites(page, 1e9)
  await record(page, 'unstored', 10)
  await expectMemoryOnly(page, 'quota')
  await record(page, 'more', 10)
  await expectExactly(page, 50)
  expect(await names(page)).toEqual(['current', 'pinned'])
  const exported = await page.evaluate(async () => (await window.frontcpu.logger.exportFile('json')).text())
  expect(JSON.parse(exported).events).toHaveLength(50)

  await page.workers()[0].evaluate(() => (self.refusals = 0))
  await expect
    .poll(() => status(page))
    .toMatchObject({ memoryOnly: false, notices: [{ kind: 'pruned-recordings' }] })
  await reloadAfter(page)
  await expectExactly(page, 50)
})

test("the browser's own quota ends in memory only, and a reload shows what that cost", async ({
  profile,
  site,
}) => {
  const session = await profile.context.newCDPSession(await profile.blankTab())
  await session.send('Storage.overrideQuotaForOrigin', { origin: site.url, quotaSize: 1_000_000 })
  const page = await profile.tab({ options: { maxBytes: 1e9 } })
  await record(page, 'fits', 10)
  await record(page, 'large', 2000, 2000)
  await expectMemoryOnly(page, 'quota')
  await expectExactly(page, 4020)
  await reloadAfter(page)
  const { totalEvents, dropped } = await stats(page)
  expect(totalEvents).toBeGreaterThanOrEqual(20)
  expect(totalEvents + dropped).toBe(4020)
})

test('without IndexedDB everything works in memory, and says so', async ({ profile, site }) => {
  site.workerPrelude = "Object.defineProperty(self, 'indexedDB', { value: undefined })"
  const page = await profile.tab()
  await record(page, 'a', 10)
  await expectMemoryOnly(page, 'unavailable')
  const first = await ownId(page)
  await page.evaluate(() => window.frontcpu.recordings.create('second'))
  await record(page, 'b', 1)
  expect((await list(page)).map(({ events }) => events)).toEqual([2, 20])
  await open(page, first)
  await expectExactly(page, 20)
})

test('when site data is cleared, the database is opened again and the recording stored anew', async ({
  profile,
  site,
}) => {
  const page = await profile.tab()
  const session = await profile.context.newCDPSession(page)
  const ways = [
    () => session.send('Storage.clearDataForOrigin', { origin: site.url, storageTypes: 'indexeddb' }),
    () =>
      page.evaluate(
        () => new Promise((resolve) => (indexedDB.deleteDatabase('frontcpu').onsuccess = resolve)),
      ),
    () =>
      page.workers()[0].evaluate(() => {
        const { transaction } = IDBDatabase.prototype
        IDBDatabase.prototype.transaction = function (...args) {
          IDBDatabase.prototype.transaction = transaction
          this.close()
          return transaction.apply(this, args)
        }
      }),
  ]
  for (const [round, closeConnection] of ways.entries()) {
    await record(page, `before${round}`, 5)
    await closeConnection()
    await record(page, `after${round}`, 5)
    await expect.poll(() => status(page)).toMatchObject({ memoryOnly: false })
    await reloadAfter(page)
    await expectExactly(page, 20 * (round + 1))
  }
})

test('a database that a newer release upgrades is let go of, and left untouched', async ({ profile }) => {
  const page = await profile.tab()
  await record(page, 'before', 5)
  const other = await profile.blankTab()
  const contents = async (db, settled) => {
    const stores = [...db.objectStoreNames]
    const rows = await Promise.all(
      stores.map((name) => settled(db.transaction(name).objectStore(name).getAll())),
    )
    return JSON.stringify([db.version, stores, rows])
  }
  const upgraded = await withDatabase(other, contents, 990)

  await record(page, 'after', 5)
  await expectMemoryOnly(page, 'newer-database')
  await expectExactly(page, 20)
  const fresh = await profile.tab()
  await record(fresh, 'fresh', 1)
  await expectMemoryOnly(fresh, 'newer-database')
  await fresh.evaluate((id) => window.frontcpu.recordings.remove(id), await ownId(fresh))
  expect(await withDatabase(other, contents)).toBe(upgraded)
})

test('a database that another tab blocks hangs nothing, and is used once it is free @slow', async ({
  profile,
}) => {
  const blocker = await profile.blankTab()
  // An older version, held open by a tab that ignores the request to close.
  await blocker.evaluate(
    () =>
      new Promise((resolve) => {
        indexedDB.open('frontcpu', 1).onsuccess = ({ target }) => resolve(void (window.held = target.result))
      }),
  )
  const page = await profile.tab()
  await record(page, 'a', 10)
  await expectMemoryOnly(page, 'blocked')
  await blocker.close()
  await expect.poll(() => status(page)).toMatchObject({ memoryOnly: false })
  await reloadAfter(page)
  await expectExactly(page, 20)
})

test('a transaction that another tab never ends hangs nothing @slow', async ({ profile }) => {
  const page = await profile.tab()
  const blocker = await profile.blankTab()
  await withDatabase(blocker, (db) => {
    const store = db.transaction('recordings', 'readwrite').objectStore('recordings')
    const again = () => (store.count().onsuccess = again)
    again()
  })
  await record(page, 'a', 10)
  await expectMemoryOnly(page, 'blocked')
  await blocker.close()
  await expect.poll(() => status(page)).toMatchObject({ memoryOnly: false })
  await reloadAfter(page)
  await expectExactly(page, 20)
})

test('damaged segments cost only themselves, and the gap is counted', async ({ profile }) => {
  const page = await profile.tab()
  for (let batch = 0; batch < 6; batch++) await record(page, `batch${batch}`, 10)
  await withDatabase(page, async (db, settled) => {
    const store = db.transaction('segments', 'readwrite').objectStore('segments')
    const [flipped, cut, junk, missing] = await settled(store.getAll())
    new Uint8Array(flipped.buffer)[flipped.buffer.byteLength - 9] ^= 1
    store.put(flipped)
    store.put({ ...cut, text: cut.text.slice(1) })
    store.put({ ...junk, buffer: 'junk' })
    await settled(store.delete([missing.recording, missing.key]))
  })
  const follower = await profile.tab()
  await open(follower, await ownId(page))
  const expectDamage = async (tab, events) => {
    await expect.poll(() => total(tab)).toBe(events)
    await expect.poll(async () => (await status(tab)).notices).toEqual([{ kind: 'damaged', count: 80 }])
  }
  await expectDamage(follower, 40)
  for (const events of [42, 44]) {
    await reloadAfter(page, (name) => window.work(name, 1), `after${events}`)
    await expectDamage(page, events)
    await expectDamage(follower, events)
  }
})

test('a worker that cannot start is reported, and no promise hangs', async ({ profile, site }) => {
  const faults = [
    { headers: { 'Content-Security-Policy': "worker-src 'none'" } },
    { headers: {}, workerPrelude: "throw new Error('broken')" },
  ]
  for (const fault of faults) {
    Object.assign(site, fault)
    const page = await profile.context.newPage()
    await page.goto(site.url)
    await expect(page.evaluate(() => window.frontcpu.ready)).rejects.toThrow('worker could not start')
    await expect(record(page, 'a', 1)).rejects.toThrow('worker could not start')
    expect(await notices(page)).toEqual(['worker-failed'])
  }
  profile.errors = profile.errors.filter((message) => message !== 'broken')
})

test('the oldest recordings give way to the byte limit; pinned and imported ones never do', async ({
  profile,
}) => {
  const page = await profile.tab({ options: { maxBytes: 1_000_000 } })
  await page.evaluate(async () => {
    const { recordings, logger } = window.frontcpu
    await recordings.update((await recordings.create('pinned')).id, { pinned: true })
    window.work('pinned', 100, 1000)
    await recordings.import(new File([await logger.exportFile('json')], 'imported'))
    await recordings.create('old')
    window.work('old', 200, 1000)
    await recordings.create('current')
  })
  for (let step = 0; step < 30; step++) await record(page, `step${step}`, 50, 1000)
  await expect
    .poll(() => page.evaluate(async () => (await window.frontcpu.recordings.usage()).bytes))
    .toBeLessThan(1_010_000)
  await reloadAfter(page)
  const [current, ...kept] = await list(page)
  expect(kept.toSorted((a, b) => a.createdAt - b.createdAt)).toMatchObject([
    { name: 'pinned', events: 200 },
    { name: 'imported', events: 200 },
  ])
  expect(current.events + current.evicted).toBe(3000)
  const { totalInstructions, instructionCounts } = await stats(page)
  expect(totalInstructions * 2).toBe(current.events)
  expect([instructionCounts.step0, instructionCounts.step29]).toEqual([undefined, 50])
})
