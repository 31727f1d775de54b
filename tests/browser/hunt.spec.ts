import { execFile } from 'node:child_process'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { launchOptions } from '../../scripts/browser.js'
import { hunt } from '../../src/hunt/hunt'
import { JourneyRecorder } from '../../src/hunt/record/journey-recorder'
import { isInconclusive } from '../../src/hunt/result'
import { FAULTY, OTHERS, play, SOUND } from '../fixtures/hunted/apps.js'
import { startServer } from '../fixtures/hunted/server.js'

const QUICK = ['debounce', 'order', 'payment', 'notices, list items and plain rows in another order']
const tagOf = (name) => (QUICK.includes(name) ? '' : ' @slow')

let faulty, fixed
test.describe.configure({ mode: 'parallel' })
test.beforeEach(async () => ([faulty, fixed] = await Promise.all([startServer(), startServer(true)])))
test.afterEach(() => [faulty, fixed].forEach((server) => server.close()))

async function record(browser, name, { origin } = faulty, options = {}, afterwards = async () => {}) {
  const context = await browser.newContext(options)
  const recorder = await JourneyRecorder.start(context, options)
  await play(await context.newPage(), name, origin)
  await afterwards()
  await context.close()
  return recorder.finish()
}

/** Runs Playwright as a team would, and gives the result of each test by its title. */
async function runSuite(settings, ...args) {
  const env = {
    ...{ PATH: process.env.PATH, HOME: process.env.HOME, LAUNCH_OPTIONS: JSON.stringify(launchOptions()) },
    ...{ OUTPUT_DIR: test.info().outputPath('results'), ...settings },
  }
  const command = [
    'node_modules/@playwright/test/cli.js',
    'test',
    '-c',
    'tests/fixtures/hunted',
    '--reporter=json',
  ]
  const report = await new Promise((resolve) =>
    execFile(process.execPath, [...command, ...args], { env, maxBuffer: 1e8 }, (_, out) =>
      resolve(JSON.parse(out)),
    ),
  )
  expect(report.errors).toEqual([])
  const specsOf = ({ specs = [], suites = [] }) => [...specs, ...suites.flatMap(specsOf)]
  return Object.fromEntries(
    specsOf(report).map(({ title, tests }) => {
      const [result] = tests[0].results
      const said = result.errors.map(({ message }) => message).join('\n')
      return [
        title,
        { ...result, said, notes: result.annotations.map((note) => note.description).join('\n') },
      ]
    }),
  )
}

for (const [name, { proves, way }] of Object.entries(FAULTY)) {
  test(`${name}: a patient journey proves ${proves}, and its twin passes${tagOf(name)}`, async ({
    browser,
  }) => {
    const found = await hunt(browser, await record(browser, name))
    expect(found.findings.map((finding) => [finding.kind, finding.way])).toEqual([[proves, way]])
    expect(found.findings[0].lines[0].file).toBe(`${name}/app.js`)
    const twin = await hunt(browser, await record(browser, name, fixed))
    expect(twin).toMatchObject({ findings: [], notTried: [] })
    expect(twin.tried).toBeGreaterThan(0)
  })

  test(`${name}: the generated test fails until the fix @slow`, async ({ browser }, testInfo) => {
    const { findings } = await hunt(browser, await record(browser, name), { ways: [way] })
    const TEST_DIR = testInfo.outputPath('generated')
    mkdirSync(TEST_DIR)
    writeFileSync(join(TEST_DIR, 'proof.spec.js'), findings[0].test)
    const run = async ({ origin }) => Object.values(await runSuite({ TEST_DIR, BASE_URL: origin }))
    expect(await run(faulty)).toMatchObject([{ status: 'failed', said: expect.stringContaining('expect(') }])
    expect(await run(fixed)).toMatchObject([{ status: 'passed' }])
  })
}

for (const name of Object.keys(SOUND))
  test(`no fault in ${name}${tagOf(name)}`, async ({ browser }) => {
    const result = await hunt(browser, await record(browser, name), SOUND[name].options)
    expect(result).toMatchObject({ findings: [], notTried: [] })
    expect(result.tried).toBeGreaterThan(1)
  })

test('two parts that share a request each get a finding, at the line that uses the reply', async ({
  browser,
}) => {
  const { findings } = await hunt(browser, await record(browser, 'panes'), { ways: ['late'] })
  const source = String(OTHERS.panes.script).split('\n')
  expect(findings.map(({ lines }) => source[lines[0].line - 1]).sort()).toEqual([
    expect.stringContaining('await about(drink)'),
    expect.stringContaining('about(city).then(show)'),
  ])
})

test('a failure that is handled does not hide a later one in the same replay @slow', async ({ browser }) => {
  const options = { ways: ['failed'], parallel: 1 }
  const { findings, tried } = await hunt(browser, await record(browser, 'failures'), options)
  expect(findings).toMatchObject([{ kind: 'unhandled-failure', request: 'GET /api/drink?q=Tea' }])
  expect(tried).toBe(2)
})

test('no replay sends a write to the server, by any means', async ({ browser }) => {
  const paths = [
    'xhr-true',
    'xhr-false',
    'sent-as-beacon',
    'form',
    'worker',
    'shared-worker',
    'service-worker',
    'popup',
    'keepalive',
    'orders',
  ]
  const everyWrite = expect.arrayContaining([
    ...paths.map((path) => `/api/${path}`),
    'socket order',
    'socket worker',
  ])
  const journey = await record(browser, 'everyWrite', faulty, {}, () =>
    expect.poll(() => faulty.writes).toEqual(everyWrite),
  )
  const recorded = [...faulty.writes]

  const { tried, notTried } = await hunt(browser, journey, { ways: ['twice'] })
  expect(tried).toBeGreaterThan(0)
  // The recorded page's last beacon may land after its context has closed.
  expect(faulty.writes.slice(recorded.length).join()).toMatch(
    recorded.includes('/api/leaving') ? /^$/ : /^(\/api\/leaving)?$/,
  )
  const named = notTried.map(({ text }) => text).join('\n')
  for (const path of ['socket', 'form', 'worker']) expect(named).toContain(`/api/${path}:`)
})

test('a report and its test hold no secret @slow', async ({ browser }) => {
  const localStorage = [{ name: 'token', value: 'k3yk3yk3yk3y' }]
  const storageState = { cookies: [], origins: [{ origin: faulty.origin, localStorage }] }
  const result = await hunt(browser, await record(browser, 'signIn', faulty, { storageState }))
  expect(result.findings.map(({ kind }) => kind).sort()).toEqual(['double-submit', 'false-success'])
  expect(JSON.stringify(result)).not.toMatch(/hunter2|k3yk3y/)
  expect(result.findings[0].test).toContain('storageState: process.env.STORAGE_STATE')
})

test('a journey that does not replay is named, and is no pass @slow', async ({ browser }) => {
  const result = await hunt(browser, await record(browser, 'onlyOnce'))
  expect(isInconclusive(result)).toBe(true)
  expect(result.notTried[0].text).toMatch(/^The journey from step 3 on: .*Order.*its control was absent/)
})

test('a hunt that is stopped keeps what it found, names the rest, and leaves no context open @slow', async ({
  browser,
}) => {
  const stop = new AbortController()
  const options = { signal: stop.signal, parallel: 1, onFinding: () => stop.abort() }
  const { findings, notTried } = await hunt(browser, await record(browser, 'xhr'), options)
  expect(findings).toMatchObject([{ kind: 'race' }])
  expect(notTried).toContainEqual({ cause: 'time', text: expect.stringMatching(/gets a 500.*was stopped/) })
  expect(browser.contexts()).toEqual([])
})

test('FRONTCPU_HUNT fails a passing test with the proof of its race', async () => {
  const { racy } = await runSuite({ BASE_URL: faulty.origin, FRONTCPU_HUNT: 'late,early' }, '-g', 'racy')
  expect(racy.said).toMatch(/error {2}race {2}pages\/app\.js:\d+:\d+\n/)
  expect(racy.said).toMatch(
    /If the reply to GET \/api\/about\?q=2\S* comes after “Next” is pressed again, the page shows “about 2” instead of “about 3”\./,
  )
  expect(racy.said).toContain('1. /pages is opened\n    2. “Next” is pressed\n    3. “Next” is pressed\n')
  expect(racy.attachments.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['race-1-expected.png', 'race-1-actual.png', 'race-1.spec.js']),
  )
})

test('a step that fails is named and placed as it is without the fixture', async () => {
  const results = await runSuite({ BASE_URL: faulty.origin }, '-g', 'lost')
  for (const [title, call] of [
    ['lost click', 'locator.click'],
    ['lost page', 'page.goto'],
  ])
    expect(results[title].error).toMatchObject({
      message: expect.stringContaining(`${call}: `),
      location: { file: expect.stringMatching(/hunted[\\/]e2e/) },
    })
})

test('ignore, failOn and the time limit apply to a hunt, and a failed test is not hunted @slow', async () => {
  const results = await runSuite(
    { BASE_URL: faulty.origin, FRONTCPU_HUNT: '1' },
    '--grep-invert',
    'racy|lost',
    '--trace=on',
  )
  expect(results).toMatchObject({
    warned: { status: 'passed', notes: expect.stringContaining('“Loading…” stays on the page') },
    known: { status: 'passed' },
    strict: { said: expect.stringContaining('FrontCPU proved unhandled-failure') },
    'out of time': { said: expect.stringMatching(/no pass[^]*the time was up/) },
    failing: { errors: [{}], notes: expect.not.stringContaining('Hunted') },
  })
})
