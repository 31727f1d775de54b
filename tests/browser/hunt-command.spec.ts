import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js'
import { expect, test } from '@playwright/test'
import { findBrowser } from '../../scripts/browser.js'
import { startSite } from '../fixtures/explore/server.js'
import { checkout, manifest, run, startServer } from './support/consumer'

const COMMAND = join(checkout, manifest.bin['frontcpu-devtools'])
let site, scratch

test.beforeEach(async () => {
  site = await startSite()
  scratch = mkdtempSync(join(tmpdir(), 'frontcpu-hunt-test-'))
})
test.afterEach(() => {
  site.stop()
  rmSync(scratch, { recursive: true, force: true })
})

function start(path, flags = [], { env = {}, command = COMMAND } = {}) {
  const child = spawn(process.execPath, [command, 'hunt', site.url + path, '--out', 'out', ...flags], {
    cwd: scratch,
    env: { ...process.env, NODE_PATH: '', CHROMIUM_PATH: findBrowser(), ...env },
  })
  const printed = { stdout: '', stderr: '' }
  for (const name of Object.keys(printed)) child[name].on('data', (chunk) => (printed[name] += chunk))
  return { child, printed, ended: once(child, 'close').then(([code]) => ({ code, ...printed })) }
}

const hunt = (...args) => start(...args).ended

async function huntJson(path, flags = []) {
  const { code, stdout } = await hunt(path, ['--json', ...flags])
  return { code, ...JSON.parse(stdout) }
}

test('it finds a race behind another step, and its card shows both runs', async ({ page }) => {
  const { code, findings } = await huntJson('/shop.html?parts=pages&racy=pages', ['--ways', 'late'])
  expect(code).toBe(1)
  expect(findings).toMatchObject([
    {
      kind: 'race',
      callSource: { file: 'shop.html' },
      difference: { missing: ['listitem: Item of 2'], extra: ['listitem: Item of 1'] },
    },
  ])
  const [{ files, summary }] = findings
  expect(Object.values(files).filter((path) => existsSync(join(scratch, path)))).toHaveLength(4)
  expect(readFileSync(join(scratch, 'out/report.md'), 'utf8')).toContain(summary)
  await expect(run(scratch, process.execPath, COMMAND, 'check', files.recording)).rejects.toThrow(summary)

  const agent = new Client({ name: 'test', version: '1' })
  await agent.connect(
    new StdioClientTransport({ command: process.execPath, args: [COMMAND, 'mcp'], cwd: scratch }),
  )
  const answer = await agent.callTool({ name: 'get_findings', arguments: { recording: files.recording } })
  await agent.close()
  expect(answer.content[0].text).toContain(summary)

  const dashboard = await startServer(scratch, process.execPath, COMMAND, files.recording, '--port', '0')
  try {
    await page.goto(`${dashboard.url}#/findings`)
    const card = page.getByRole('article', { name: /Race/ })
    await expect(card).toContainText('The reply to GET /api/pages?value=1 comes only now')
    await expect(card.getByRole('mark')).toHaveText([/Item of 2/, /Item of 1/])
    await expect(page.getByRole('main')).not.toContainText('Causes are inferred')
  } finally {
    await dashboard.stop()
  }
})

test('exploring sends no write by any means, stays on its origin, and says what it left out', async () => {
  const { leftOut, controls } = await huntJson('/writes.html', ['--ways', 'early'])
  expect(site.forbidden).toEqual([])
  expect(controls).toBeGreaterThanOrEqual(16)
  expect(leftOut).toEqual(
    expect.arrayContaining([
      '"Form" (POST /write/form)',
      '"Link that deletes" (GET /items/1/delete)',
      '"socket" (WS /write/socket)',
      '"xhr" (DELETE /write/xhr)',
    ]),
  )
})

test('it says what to do with no browser or no Playwright', async () => {
  const noBrowser = await hunt('/shop.html', [], { env: { CHROMIUM_PATH: join(scratch, 'none') } })
  expect(noBrowser).toMatchObject({ code: 2, stderr: expect.stringContaining('Point it at Chrome') })

  for (const part of ['package.json', 'dist/lib/node'])
    cpSync(join(checkout, part), join(scratch, part), { recursive: true })
  const alone = await hunt('/shop.html', [], { command: join(scratch, manifest.bin['frontcpu-devtools']) })
  expect(alone).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('npm install --save-dev @playwright/test'),
  })
})

test.describe('at length', { tag: '@slow' }, () => {
  test.describe.configure({ timeout: 300_000 })

  test('it proves the races of tabs, a search, pages and a list with details', async () => {
    const { findings } = await huntJson('/shop.html?racy=tabs,search,pages,people')
    const parts = findings.map(({ kind, request }) => `${kind} ${/api\/(\w+)/.exec(request)[1]}`)
    expect(parts.sort()).toEqual(['race pages', 'race people', 'race search', 'race tabs'])
  })

  test('it proves that a debounced search outlives its screen', async () => {
    const { findings } = await huntJson('/shop.html?parts=debounced&racy=leaving', ['--ways', 'early'])
    expect(findings).toMatchObject([
      { way: 'early', summary: expect.stringMatching(/“Help” is pressed.*#\/results instead of/) },
    ])
  })

  test('it hunts rows that tell their age, tries only a few of them, and keeps the language', async () => {
    const { findings, notTried, leftOut, controls } = await huntJson('/inbox.html', ['--ways', 'late'])
    expect(findings).toMatchObject([
      { kind: 'race', summary: expect.stringMatching(/“A letter that \w+ wrote”/) },
    ])
    expect([notTried, leftOut]).toEqual([[], []])
    expect(controls).toBeLessThan(6)
  })

  test('it names a step that it saw work, and could not do again', async () => {
    expect(await huntJson('/once')).toMatchObject({
      code: 2,
      notTried: [{ text: 'These could not be done again, and were not hunted: "Offer".' }],
    })
  })

  test('their fixed twins pass', async () => {
    expect(await huntJson('/shop.html', ['--time', '240'])).toMatchObject({
      code: 0,
      findings: [],
      notTried: [],
    })
  })

  test('with --allow-writes each of those writes does arrive, though it still neither leaves nor signs out', async () => {
    await hunt('/writes.html', ['--allow-writes', '--ways', 'early'])
    const ways = [
      'form',
      'fetch',
      'xhr',
      'beacon',
      'ping',
      'socket',
      'worker',
      'worker-socket',
      'shared-worker',
      'service-worker',
      'leaving-beacon',
      'leaving-fetch',
    ]
    expect(site.forbidden).toEqual(expect.arrayContaining(ways.map((way) => `/write/${way}`)))
    expect(site.forbidden.filter((what) => /logout|another origin/.test(what))).toEqual([])
  })

  for (const [path, advice] of [
    ['/dead', 'Start the app'],
    ['/missing', 'answered 404'],
    ['/away', 'a hunt stays on its origin'],
    ['/private', '--storage-state state.json'],
  ])
    test(`at ${path} it cannot tell, and says what to do`, async () => {
      const { code, stdout, stderr } = await hunt(path)
      expect(stdout + stderr).toContain(advice)
      expect([code, site.forbidden]).toEqual([2, []])
    })

  test('a stored session gets it past the sign-in, and stays out of the report', async () => {
    const cookie = { name: 'session', value: 'open-sesame', domain: '127.0.0.1', path: '/' }
    writeFileSync(join(scratch, 'state.json'), JSON.stringify({ cookies: [cookie] }))
    const { code, stdout } = await hunt('/private', ['--storage-state', 'state.json'])
    expect(code).toBe(0)
    expect(stdout).not.toContain(cookie.value)
  })

  test('an interrupted hunt keeps what it had found, and leaves no browser', async () => {
    const { child, printed, ended } = start('/shop.html?racy=tabs,search,pages,people')
    await expect.poll(() => printed.stderr, { timeout: 120_000 }).toContain('found: error')
    const browsers = (await run(scratch, 'pgrep', '-P', String(child.pid))).trim().split('\n').map(Number)
    child.kill('SIGINT')
    const { code, stdout } = await ended
    expect([code, stdout]).toEqual([1, expect.stringMatching(/error {2}race[^]*was interrupted/)])
    expect(existsSync(join(scratch, 'out/1-race/proof.spec.js'))).toBe(true)
    for (const id of browsers) expect(() => process.kill(id, 0)).toThrow('ESRCH')
  })
})
