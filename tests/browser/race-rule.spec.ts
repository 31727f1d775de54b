import { expect } from '@playwright/test'
import fc from 'fast-check'
import { hunt } from '../../src/hunt/hunt'
import { JourneyRecorder } from '../../src/hunt/record/journey-recorder'
import { PLAIN_NAMES, PLAIN_WORDS, plans, sourceOf, stepsOf } from './support/generated-apps'
import { test } from './support/race-lab'

const SEED = Number(process.env.FRONTCPU_SEED ?? 1)

const playApp = (session, id, plan) => session.play('openApp', [id], stepsOf(plan))

test('each story gets its verdict', async ({ session }) => {
  const stories = await session.page.evaluate(() => window.lab.stories())
  for (const story of stories) await session.play('openStory', story)
  const verdicts = await session.verdicts()
  expect(stories.map(([, name], index) => `${verdicts[index]}: ${name}`)).toEqual(
    stories.map(([verdict, name]) => `${verdict}: ${name}`),
  )
})

const SIGN_IN = `import { h } from '/dom.js'
const request = (path, status) => fetch('/api' + path, { method: 'POST', body: '', headers: { 'X-Reply': '1', 'X-Status': status } })
const provider = {
  async signIn() { return (await request('/sessions', 200)).json() },
  async signOut() { if (!(await request('/sessions/end', 500)).ok) throw new Error('Still signed in') },
}
const guarded = new Proxy(provider, { get: (target, key) => (...all) => target[key](...all) })
async function submit() {
  await guarded.signIn()
}
export default (root) => root.append(h('button', { onClick: () => submit() }, 'in'), h('button', { onClick: guarded.signOut }, 'out'))`

test("a finding leads with the handler's line, and gives the calls through a proxy and a wrapper", async ({
  session,
  lab,
  page,
}) => {
  const press = (label) => ({ kind: 'click', label, isSlow: true })
  await session.play('openApp', [lab.add(SIGN_IN)], [press('in'), press('in'), press('out')])
  const findings = await page.evaluate(() => window.frontcpu.debugger.getFindings())
  expect(
    findings.map(({ kind, callSource, callChain }) => [
      kind,
      callSource.line,
      callChain?.map(({ line }) => line),
    ]),
  ).toEqual([
    ['double-submit', 9, [9, 7, 4, 2]],
    ['unhandled-failure', 5, [5, 2]],
  ])
  expect(session.errors.splice(0)).toEqual(['Still signed in'])
})

const NAMES =
  'loading error toast checking version updatedAt lastId pending isSaving message module 名前'.split(' ')
const WORDS = 'Loading… Error Saved pending Guardado 正在加载 保存 Ошибка true null Done'.split(' ')
const dealt = (table, pool) => {
  const keys = Object.keys(table)
  return fc
    .shuffledSubarray(pool, { minLength: keys.length, maxLength: keys.length })
    .map((picked) => Object.fromEntries(keys.map((key, index) => [key, picked[index]])))
}

test('renaming the variables and translating the texts never changes a verdict', async ({ session, lab }) => {
  const unguarded = plans.filter(({ guard }) => guard === 'none')
  const cases = fc.sample(fc.tuple(unguarded, dealt(PLAIN_NAMES, NAMES), dealt(PLAIN_WORDS, WORDS)), {
    seed: SEED,
    numRuns: 12,
  })
  for (const [plan, names, words] of cases) {
    await playApp(session, lab.add(sourceOf(plan)), plan)
    await playApp(session, lab.add(sourceOf(plan, names, words)), plan)
  }
  const verdicts = await session.verdicts()
  const told = (side) => cases.map((one, index) => `${verdicts[2 * index + side]}: ${JSON.stringify(one)}`)
  expect(told(1)).toEqual(told(0))
  expect(verdicts).toEqual(expect.arrayContaining(['stale-write', 'sound']))
})

/** Whether a hurried user ends otherwise than a patient one. */
async function endsWrong(browser, url, plan) {
  const context = await browser.newContext()
  const recorder = await JourneyRecorder.start(context, {})
  const page = await context.newPage()
  await page.goto(url)
  for (const { kind, label, text } of stepsOf(plan)) {
    await (kind === 'type'
      ? page.getByLabel(label).fill(text)
      : page.getByRole('button', { name: label }).click())
    await recorder.rest()
  }
  const journey = await recorder.finish()
  await context.close()
  const { findings, notTried } = await hunt(browser, journey, { ways: ['late'], steps: [1] })
  expect(notTried).toEqual([])
  return findings.length > 0
}

/** What a write is made of shows in the code only with a setter or an assignment. Whether B's list had A's item never does. */
const mayBeUndecided = ({ guard, store, write, next }) =>
  guard === 'none' &&
  (!['vue', 'useState', 'class'].includes(store) || (write === 'append' && next === 'replace'))

async function compareWithHunt({ browser, session, lab }, chosen) {
  const ids = chosen.map((plan) => lab.add(sourceOf(plan)))
  for (const [index, plan] of chosen.entries()) await playApp(session, ids[index], plan)
  const verdicts = await session.verdicts()
  const mistakes = []
  for (const [index, plan] of chosen.entries()) {
    // A guard that drops the first step's work ends otherwise too, but nothing late is written for watching to see.
    const isWrong = await endsWrong(browser, `${lab.url}?app=${ids[index]}`, plan)
    const allowed = [isWrong && plan.guard === 'none' ? 'stale-write' : 'sound']
    if (mayBeUndecided(plan)) allowed.push('undecided')
    if (!allowed.includes(verdicts[index])) mistakes.push({ ...plan, isWrong, verdict: verdicts[index] })
  }
  expect(mistakes).toEqual([])
  expect(verdicts.filter((verdict) => verdict === 'undecided').length).toBeLessThanOrEqual(
    Math.ceil(chosen.length / 5),
  )
}

test('watching agrees with the hunt on a few generated apps', ({ browser, session, lab }) =>
  compareWithHunt({ browser, session, lab }, fc.sample(plans, { seed: SEED, numRuns: 3 })))

test(
  'watching agrees with the hunt on many generated apps',
  { tag: '@slow' },
  ({ browser, session, lab }) => {
    test.setTimeout(600_000)
    return compareWithHunt({ browser, session, lab }, fc.sample(plans, { seed: SEED + 1, numRuns: 30 }))
  },
)
