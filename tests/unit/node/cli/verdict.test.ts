import { readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { packFrame } from '../../../../src/logging/relay/wire'
import { check as checkCommand } from '../../../../src/node/cli/check'
import { explain as explainCommand } from '../../../../src/node/cli/explain'
import { summary as summaryCommand } from '../../../../src/node/cli/summary'
import { encodeEvents } from '../../../../src/recording/segment/event-encoder'
import { T0 } from '../../../support/files'
import { fetched } from '../../../support/watched-requests'
import { doubleSubmit, PHONE, SECRET, startRelay } from '../relay/support'
import { runner } from './support'

const [check, explain, summary] = [checkCommand, explainCommand, summaryCommand].map(runner)
const sound = (id, at = 0) => fetched(id, { at, takes: 5 })
const hoursAgo = (hours) => {
  const time = Date.now() - hours * 3_600_000
  return { fields: { createdAt: time, updatedAt: time }, live: false }
}

async function inProject() {
  const relay = await startRelay()
  const spy = vi.spyOn(process, 'cwd').mockReturnValue(relay.project.root)
  onTestFinished(() => spy.mockRestore())
  const put = async (...args) => (await relay.connect()).put(...args)
  return { ...relay, put, fileOf: (...path) => join(relay.project.folder, 'recordings', ...path) }
}

async function verdict(...args) {
  const { code, out } = await check('--json', ...args)
  return [code, ...JSON.parse(out).doubts.map(({ reason, recording }) => `${reason} ${recording}`)]
}

const cutInHalf = (path) => writeFileSync(path, readFileSync(path).subarray(0, readFileSync(path).length / 2))

test('a tab that was open beside the latest is checked and named, and an earlier one or a phone is not', async () => {
  const { put, connect } = await inProject()
  await put('yesterday', [doubleSubmit(T0, { line: 1 })], hoursAgo(24))
  await (await connect(PHONE)).put('ofthephone', [doubleSubmit(T0, { line: 2 })])
  await put('thelatest', [sound('a')], { fields: { updatedAt: Date.now() + 1000 } })
  expect(await verdict()).toEqual([0])

  await put('othertab', [doubleSubmit(T0, { line: 3 })])
  const { code, out, err } = await check()
  expect([code, out.match(/Checkout\.vue:\d+/g)]).toEqual([1, ['Checkout.vue:3']])
  expect(err).toMatch(/thelatest[^]*othertab.*open beside/)
  expect((await explain(`order-${T0}-0`)).out).toContain('Checkout.vue:3')
  expect(await verdict('thelatest')).toEqual([0])
})

test('an idle tab beside a clean one casts no doubt', async () => {
  const { put } = await inProject()
  await put('thebusytab', [sound('a')])
  await put('theidletab', [[{ eventType: 'note', timestamp: T0 }]])
  expect([await verdict(), await verdict('theidletab')]).toEqual([[0], [2, 'nothing theidletab']])
})

describe.each([
  ['cut in half', cutInHalf],
  ['emptied', (path) => writeFileSync(path, '')],
  ['deleted', (path) => rmSync(path)],
  ['overwritten', (path) => writeFileSync(path, '{"version":1,"manifest":{"segments":[]}}')],
])('with a file %s', (_, damage) => {
  test('a segment leaves the rest to be checked, and no all-clear', async () => {
    const { put, fileOf } = await inProject()
    await put('thelatest', [sound('a'), doubleSubmit(T0 + 100), sound('b', 9000)])
    damage(fileOf('thelatest', 'segment1'))
    expect(await verdict()).toEqual([2, 'damaged thelatest'])
    expect((await summary()).out).toMatch(/Findings: Cannot tell\.\n.*damaged/)
  })

  test('the latest record is named, and an older recording does not pass for it', async () => {
    const { put, fileOf } = await inProject()
    await put('yesterday', [sound('a')], hoursAgo(24))
    await put('thelatest', [doubleSubmit(T0)])
    damage(fileOf('thelatest', 'recording.json'))
    expect(await verdict()).toEqual([2, 'unopened thelatest'])
    expect(await check('thelatest')).toMatchObject({ code: 2, err: expect.stringContaining('damaged') })
  })
})

test('a record that was damaged before the latest began does not matter', async () => {
  const { put, fileOf } = await inProject()
  await put('yesterday', [doubleSubmit(T0)], hoursAgo(24))
  cutInHalf(fileOf('yesterday', 'recording.json'))
  for (const name of ['recording.json', 'segment0']) utimesSync(fileOf('yesterday', name), 1000, 1000)
  await put('thelatest', [sound('a')])
  expect(await verdict()).toEqual([0])
})

test.each([
  [{ evicted: 40 }, 'pruned'],
  [{ dropped: 3, marks: [{ kind: 'gap', time: T0 + 50, events: 3, cause: 'dropped' }] }, 'dropped'],
])('lost events count only if they fall in what is judged (%#)', async (loss, reason) => {
  const { put } = await inProject()
  await put('thelatest', [sound('a'), sound('b', 9000)], { fields: { ...loss, freshSince: T0 + 5000 } })
  expect([await verdict(), await verdict('--since-change')]).toEqual([[2, `${reason} thelatest`], [0]])
})

test('a damaged segment that began before the last change may reach past it', async () => {
  const { put, fileOf } = await inProject()
  const parts = [[...sound('a'), ...doubleSubmit(T0 + 6000)], sound('b', 9000)]
  await put('thelatest', parts, { fields: { freshSince: T0 + 5000 } })
  cutInHalf(fileOf('thelatest', 'segment0'))
  expect(await verdict('--since-change')).toEqual([2, 'damaged thelatest'])
})

describe("a page's last words", () => {
  const page = { id: 'page', startedAt: Date.now(), recording: 'thelatest', title: 'Shop', since: 0 }
  const begun = sound('a')
  const upTo = (events) => ({ fields: { writer: page.id, received: [[page.id, events]] } })

  async function say({ url, project }, events, last = [], fields = {}) {
    const batches = last.length > 0 ? [{ offset: events - last.length, time: T0 }] : []
    const tail = { project: project.id, secret: SECRET, page, sentAt: T0, events, isGone: true, batches }
    const body = packFrame(
      { ...tail, ...fields },
      encodeEvents(last).map((segment) => ['0', segment]),
    )
    return (await fetch(`${url}tail`, { method: 'POST', body })).status
  }

  test('are added once, and stay when an older message of its worker comes late', async () => {
    const relay = await inProject()
    const worker = await relay.connect()
    await worker.put('thelatest', [begun], upTo(begun.length))
    for (let time = 0; time < 2; time++) await say(relay, begun.length + 8, doubleSubmit(T0 + 100))
    for (const live of [true, false]) await worker.put('thelatest', [begun], { ...upTo(begun.length), live })
    await relay.stop()
    const { events, findings } = JSON.parse((await summary('--json')).out)
    expect([events, findings.errors, findings.doubts]).toEqual([begun.length + 8, 1, []])
  })

  test('are missed if they never come, also where nothing else came', async () => {
    const relay = await inProject()
    await relay.put('yesterday', [sound('a')], hoursAgo(24))
    await say(relay, 1, [], { isGone: false })
    expect(await verdict()).toEqual([2, 'unended thelatest', 'nothing thelatest'])
    await relay.put('thelatest', [begun], { ...upTo(begun.length), live: false })
    expect(await verdict()).toEqual([0])
  })

  test('are waited for while the page is open', async () => {
    const relay = await inProject()
    const worker = await relay.connect()
    await worker.put('thelatest', [begun], upTo(begun.length))
    await say(relay, begun.length + 1, [], { isGone: false })
    const asked = verdict()
    await worker.put('thelatest', [begun, doubleSubmit(T0 + 100)], upTo(begun.length + 8))
    expect(await asked).toEqual([1])
  })

  test("are not taken from anyone but the recording's creator, or past a beacon's size", async () => {
    const relay = await inProject()
    await relay.put('thelatest', [begun], upTo(begun.length))
    await say(relay, begun.length + 8, doubleSubmit(T0 + 100), { secret: 'the-secret-of-another-tab' })
    expect(await say(relay, 99, [], { padding: 'x'.repeat(70_000) })).toBe(413)
    expect(await verdict()).toEqual([0])
  })
})
