import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { check as checkCommand } from '../../../../src/node/cli/check'
import { explain as explainCommand } from '../../../../src/node/cli/explain'
import { summary as summaryCommand } from '../../../../src/node/cli/summary'
import { harEntry, harOf, open, save, T0 } from '../../../support/files'
import { fetched } from '../../../support/watched-requests'
import { eventsOf, undecidedScores } from '../../checks/scripted-app'
import { doubleSubmit, PHONE, startRelay } from '../relay/support'
import { runner, temporaryFiles } from './support'

const { folder, fileOf } = temporaryFiles()
const [check, explain, summary] = [checkCommand, explainCommand, summaryCommand].map(runner)
const eventsFile = (events, name = undefined) => fileOf(JSON.stringify(events), name)

const broken = eventsFile(doubleSubmit(T0), 'broken.json')
const sound = eventsFile(fetched('a', { takes: 5 }), 'sound.json')
const warned = fileOf(harOf(harEntry(), harEntry({ at: 10 })), 'twice.har')

test('a finding has its kind, line, evidence, fix and instruction, and fails the run', async () => {
  const { code, out } = await check(broken)
  expect(code).toBe(1)
  expect(out).toMatch(
    /^error {2}double-submit {2}src\/Checkout\.vue:12:5\n.*\/api\/orders[^]*\+80 ms[^]*Fix: [^]*Instruction: order-/,
  )
  expect(out).toMatch(
    /Could not run:\n {2}.*clobbered-update[^]*\n1 error, 0 warnings; \d+ checks could not run/,
  )
})

test('an undecided conflict is no finding and no all-clear, and names its roots and the hunt', async () => {
  const { code, out, err } = await check(eventsFile(await eventsOf(undecidedScores)))
  expect(code).toBe(2)
  expect(err).toMatch(/Undecided: late work of click button Go changed score after click button Go .* hunt/)
  expect(out).not.toMatch(/No faults found|^error/m)
})

test('a warning fails the run only when asked to', async () => {
  const codes = [
    await check(warned),
    await check(warned, '--fail-on', 'warning'),
    await check(sound, '--fail-on=warning'),
  ]
  expect(codes.map(({ code }) => code)).toEqual([0, 1, 0])
  expect(codes[0].out).toContain('warning  duplicate-request')
  expect(codes[2].out).toMatch(/Nothing found, but \d+ checks could not run/)
})

test('--json prints nothing but JSON, whatever the outcome', async () => {
  expect(JSON.parse((await check(broken, '--json')).out)).toMatchObject({
    passed: false,
    counts: { error: 1, warning: 0 },
    findings: [
      { kind: 'double-submit', severity: 'error', callSource: { file: 'src/Checkout.vue', line: 12 } },
    ],
    skipped: expect.arrayContaining([
      expect.objectContaining({ kind: 'left-pending', reason: expect.any(String) }),
    ]),
  })
  const { code, out } = await check(fileOf(harOf()), '--json')
  expect([code, JSON.parse(out).passed]).toEqual([2, false])
})

test.each([
  [[fileOf(harOf(), 'empty.har')], 'Nothing was recorded'],
  [[fileOf('a,b,c\n1,2,3', 'table.csv')], 'looks like a CSV'],
  [[join(folder, 'absent')], 'There is no such file'],
  [[sound, '--fail-on', 'info'], '--fail-on takes error or warning'],
  [[sound, broken], 'Give one file'],
])('a check that cannot run exits with 2, and says why (%#)', async (args, cause) => {
  expect(await check(...args)).toEqual({ code: 2, out: '', err: expect.stringContaining(cause) })
})

test('a file that opened only in part gets no all-clear', async () => {
  const { code, out, err } = await check(fileOf(readFileSync(sound, 'utf8').slice(0, -40)))
  expect([code, out, err]).toEqual([
    2,
    '',
    expect.stringMatching(/cut off[^]*Part of the file could not be read/),
  ])
})

test.each(['fcpu', 'json', 'har', 'otlp'])(
  'each id that check prints of %s can be explained',
  async (format) => {
    const { data } = await open(readFileSync(new URL('../../../fixtures/gallery-v1.fcpu', import.meta.url)))
    const file = fileOf(Buffer.from(await (await save(data, format)).arrayBuffer()), `gallery.${format}`)
    const { code, out } = await check(file)
    const ids = Array.from(out.matchAll(/^ {2}(?:Instruction|Finding): (.*)/gm), ([, id]) => id)
    expect([code, ids.length]).toEqual([1, out.match(/^(?:error|warning) /gm).length])
    for (const id of ids)
      expect(await explain(id, file)).toMatchObject({ code: 0, out: expect.stringContaining('Fix') })
    const { findings } = JSON.parse((await summary(file, '--json')).out)
    expect(findings.total).toBe(JSON.parse((await check(file, '--json')).out).findings.length)
  },
)

test('explain prints Markdown, and exits with 2 for an id that is not there', async () => {
  const { code, out } = await explain(`order-${T0}-80`, broken)
  expect([code, out]).toEqual([
    0,
    expect.stringMatching(/^## `POST \/api\/orders`[^]*### Double submit[^]*Checkout\.vue:12/i),
  ])
  expect(await explain('nobody', broken)).toMatchObject({
    code: 2,
    err: expect.stringContaining('no instruction "nobody"'),
  })
})

test('recorded text cannot steer the terminal, or pass for a line of ours', async () => {
  const url = '/api/\x1b[2J\u009b\u202e\rNo faults found.\nerror  forged'
  const file = eventsFile(doubleSubmit(T0, { url }))
  const runs = [
    check(file),
    check(file, '--json'),
    summary(file),
    explain(`order-${T0}-0`, file),
    explain(url, file),
  ]
  for (const { out, err } of await Promise.all(runs)) {
    expect(out + err).toContain('\\u001b')
    expect(out + err).not.toMatch(/[^\P{Cc}\n]|\u202e|^error {2}forged/mu)
  }
})

describe('with no file', () => {
  async function inProject() {
    const relay = await startRelay()
    const spy = vi.spyOn(process, 'cwd').mockReturnValue(relay.project.root)
    onTestFinished(() => spy.mockRestore())
    return relay
  }

  test("they read this machine's latest recording, though the server is gone, and a phone's by its id", async () => {
    const relay = await inProject()
    expect(await check()).toMatchObject({ code: 2, err: expect.stringContaining('has kept no recording') })
    await (await relay.connect()).put('ofthedesk', [doubleSubmit(T0)])
    await (await relay.connect(PHONE)).put('ofthephone', [fetched('a', { takes: 5 })])
    await relay.stop()
    expect(await check()).toMatchObject({
      code: 1,
      err: expect.stringContaining('reading the recording ofthedesk'),
    })
    expect((await check('ofthephone')).code).toBe(0)
    expect((await summary()).out).toContain('Findings: 1 error')
    expect((await explain(`order-${T0}-0`)).out).toContain('Checkout.vue:12')
  })

  test('--since-change passes once the fixed code has run, and not before', async () => {
    const writer = await (await inProject()).connect()
    const fields = { freshSince: T0 + 5_000 }
    await writer.put('ofthedesk', [doubleSubmit(T0)], { fields })
    expect(await check('--since-change')).toMatchObject({
      code: 2,
      err: expect.stringContaining('since the last change'),
    })
    await writer.put('ofthedesk', [doubleSubmit(T0), fetched('a', { at: 6_000, takes: 5 })], { fields })
    expect([(await check('--since-change')).code, (await check()).code]).toEqual([0, 1])
  })
})
