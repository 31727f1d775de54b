import { beforeEach, expect, test, vi } from 'vitest'
import { WebSocket } from 'ws'
import { findingsOf } from '../../../../src/checks/finding'
import { Origin, saves } from '../../logging/support'
import { doubleSubmit, openKept, PHONE, startRelay } from './support'

const ID = 'recording1'
const PATIENT = { timeout: 30_000 }

// A worker that outlives its test must not try the port again, which may be someone else's by then.
const running = new Set()
let sockets
beforeEach(() => {
  sockets = []
  vi.stubGlobal(
    'WebSocket',
    class extends WebSocket {
      constructor(url) {
        if (!running.has(new URL(url).port)) throw new Error('That server is gone.')
        super(url).on('error', () => {})
        sockets.push(this)
      }
    },
  )
  return () => running.clear()
})

async function setUp() {
  const relay = await startRelay()
  running.add(new URL(relay.url).port)
  const origin = new Origin()
  const target = { url: relay.url, project: relay.project.id }
  const keptIds = async (id = ID) => {
    const { data } = await openKept(id, relay.project.root)
    return Array.from({ length: data.table.length }, (_, position) => data.event(position).eventId).join()
  }
  const reaches = (events, id) =>
    expect.poll(() => keptIds(id).catch(String), PATIENT).toBe(events.map(({ eventId }) => eventId).join())
  return { relay, origin, reaches, page: (id = ID, more = {}) => origin.tab(id, { relay: target, ...more }) }
}

test('a dropped connection and a restart lose and double nothing, through merges', async () => {
  const { relay, page, reaches } = await setUp()
  const tab = await page()
  for (let step = 0; step < 90; step++) {
    await tab.record(saves(step * 5, 5))
    if (step === 20 || step === 50) await reaches(saves(0, step * 5 + 5))
    if (step === 21) sockets.at(-1).terminate()
    if (step === 51) await relay.stop()
  }
  relay.start()
  await reaches(saves(0, 450))
})

test("the server's copy follows eviction and clearing", async () => {
  const { page, reaches } = await setUp()
  const tab = await page(ID, { maxEvents: 100 })
  await tab.record(saves(0, 40))
  await reaches(saves(0, 40))
  await tab.record(saves(40, 40))
  await reaches(saves(0, 80).slice((await tab.read('getStats')).evicted))
  await tab.service.clear()
  await tab.record(saves(100, 1))
  await reaches(saves(100, 1))
})

test("what a closed tab had not sent goes with the project's next page, and another project's does not", async () => {
  const { relay, origin, page, reaches } = await setUp()
  for (const [id, project] of [
    [ID, relay.project.id],
    ['ofanother', 'another'],
  ]) {
    const closed = await origin.tab(id, { relay: { url: 'http://127.0.0.1:0/', project } })
    await closed.record(saves(0, 5))
    closed.close()
  }
  await page('recording2')
  await reaches(saves(0, 5))
  expect((await relay.list()).map(({ id, live }) => [id, live])).toEqual([
    [ID, false],
    ['recording2', true],
  ])
})

test("dashboards in other browsers follow a phone's recording, each by itself, and only with the token", async () => {
  const { relay } = await setUp()
  const phone = await relay.connect(PHONE)
  await phone.put(ID, [saves(0, 5)])
  const dashboard = (token) => new Origin().tab('dashboard', { server: { url: relay.url, token } })
  const [first, second, without, wrong] = await Promise.all(
    [relay.token, relay.token, undefined, 'x'].map(dashboard),
  )
  for (const tab of [without, wrong]) expect(await tab.service.list()).toHaveLength(1)
  expect((await wrong.status()).notices).toEqual([{ kind: 'token-refused' }])
  for (const tab of [first, second]) await tab.service.open(1, ID)
  await second.service.open(2, 'dashboard')
  await phone.put(ID, [saves(0, 5), saves(5, 5)])
  const open = { events: 20, live: true, device: 'Safari on iPhone, 192.168.1.23' }
  await expect.poll(first.status, PATIENT).toMatchObject({ open, notices: [] })
  await expect(first.service.remove(ID)).rejects.toThrow('cannot be deleted')

  await relay.stop()
  await expect
    .poll(first.status, PATIENT)
    .toMatchObject({ open: { events: 20 }, notices: [{ kind: 'server-lost' }] })
  relay.start()
  await expect.poll(first.status, PATIENT).toMatchObject({ open: { events: 20, live: false }, notices: [] })
  await first.service.open(3, 'dashboard')
})

test("deleting a recording in the dashboard deletes the server's copy, with no token", async () => {
  const { relay, origin, page, reaches } = await setUp()
  const tab = await page()
  await tab.record(saves(0, 5))
  await reaches(saves(0, 5))
  tab.close()
  const dashboard = await origin.tab('dashboard', { server: { url: relay.url } })
  expect([await dashboard.service.remove(ID), await relay.list()]).toEqual(['deleted', []])
})

test.each(['dashboard', 'app'])(
  'what is deleted while the server is stopped goes when the %s is back',
  async (who) => {
    const { relay, origin, page, reaches } = await setUp()
    const tab = await page()
    await tab.record(saves(0, 5))
    await reaches(saves(0, 5))
    tab.close()
    const { service } = await origin.tab('dashboard', { server: { url: relay.url, token: relay.token } })
    const isIn = (list) => list.some(({ id }) => id === ID)
    await service.list()
    await relay.stop()
    expect([await service.remove(ID), isIn(await service.list())]).toEqual(['later', false])
    relay.start()
    if (who === 'app') await page('recording2')
    else expect(isIn(await service.list())).toBe(false)
    await expect.poll(async () => isIn(await relay.list()), PATIENT).toBe(false)
  },
)

test("the token deletes another browser's recording, and that browser then deletes its own", async () => {
  const { relay, page, reaches } = await setUp()
  const tab = await page()
  await tab.record(saves(0, 5))
  await reaches(saves(0, 5))
  await relay.stop()
  running.clear()
  tab.close()
  relay.start()
  const { service } = await new Origin().tab('dashboard', { server: { url: relay.url, token: relay.token } })
  expect([await service.remove(ID), await relay.list()]).toEqual(['deleted', []])

  running.add(new URL(relay.url).port)
  const again = await page('recording2')
  const ids = async (list) => (await list).map(({ id }) => id)
  await expect.poll(() => ids(again.service.list()), PATIENT).not.toContain(ID)
  expect(await ids(relay.list())).not.toContain(ID)
})

test('a finding is printed once, escaped, also over a restart, and only its own page is told the count', async () => {
  const { relay } = await setUp()
  const [faulty, sound] = [await relay.connect(), await relay.connect()]
  const twice = [1000, 5000, 9000].map((time) =>
    doubleSubmit(time, { url: '/api/\u001b[2Jorders', line: time < 9000 ? 12 : 40 }),
  )
  await sound.put('recording2', [saves(0, 5)])
  await faulty.put(ID, twice.slice(0, 1))
  await expect.poll(() => faulty.counts, PATIENT).toEqual([1])
  await faulty.put(ID, twice)
  await expect.poll(() => [faulty.counts, sound.counts], PATIENT).toEqual([[1, 2], [0]])
  await relay.stop()
  relay.start()
  const again = await relay.connect()
  await again.put(ID, twice)
  await expect.poll(() => again.counts, PATIENT).toEqual([2])
  expect(relay.lines).toEqual(
    [12, 40].map((line) => expect.stringMatching(`^error +double-submit +src/Checkout.vue:${line}`)),
  )
  expect(relay.lines[0]).not.toContain('\u001b')
})

test('a fault is set aside by a change, and counted and printed again when it comes back', async () => {
  const { relay } = await setUp()
  const page = await relay.connect()
  const after = (freshSince, ...times) =>
    page.put(
      ID,
      times.map((time) => doubleSubmit(time)),
      { fields: { freshSince } },
    )
  await after(0, 1000)
  await expect.poll(() => page.counts, PATIENT).toEqual([1])
  await after(4000, 1000)
  await expect.poll(() => page.counts, PATIENT).toEqual([1, 0])
  await after(4000, 1000, 5000, 9000)
  await expect.poll(() => page.counts, PATIENT).toEqual([1, 0, 1])
  expect(relay.lines).toHaveLength(2)
})

test.each([-600_000, 600_000])(
  "what is in flight ages by its device's clock, %i ms from ours",
  async (ahead) => {
    const { relay } = await setUp()
    const phone = await relay.connect(PHONE)
    const sentAt = Date.now() + ahead
    const begun = (type, age) => ({ ...saves(age, 1)[0], instructionType: type, timestamp: sentAt - age })
    await phone.put(ID, [[begun('hung', 60_000), begun('young', 10)]], { sentAt })
    await expect.poll(() => relay.lines, PATIENT).toEqual([expect.stringMatching(/stuck +hung/)])
    const dashboard = await new Origin().tab('dashboard', { server: { url: relay.url, token: relay.token } })
    await dashboard.service.open(1, ID)
    const hung = [{ kind: 'stuck', instructionIds: ['save-60000'] }]
    expect(await dashboard.read('getFindings')).toMatchObject(hung)
    expect(findingsOf((await openKept(ID, relay.project.root)).data)).toMatchObject(hung)
    await relay.stop()
    expect(findingsOf((await openKept(ID, relay.project.root)).data)).toMatchObject(hung)
  },
)
