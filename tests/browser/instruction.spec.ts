import { readFile } from 'node:fs/promises'
import { instruction } from '../support/recording'
import { DEMO_ORIGIN, runDemo } from '../support/run-demo'
import {
  card,
  dropFile,
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  ingest,
  openDashboard,
  sidePane,
  test,
} from './support/dashboard'

async function openSlowestOfHotResource(page) {
  await openDashboard(page)
  await ingest(page, await runDemo({ scenario: 'hot-resource', duration: 4000 }))
  await card(page, 'Slowest').getByRole('table').getByRole('link').first().click()
}

test('one click tells why the slowest instruction was slow, and who was at the root of the chain @slow', async ({
  page,
}) => {
  await openSlowestOfHotResource(page)
  await expect(card(page, 'Why slow?')).toContainText(
    /Took [\d,]+ ms, [\d.]+× the median for task\.update\. That median is of only 9 runs\. [\d,]+ ms \(9[\d.]+%\) was spent waiting for task:1/,
  )
  const blocked = card(page, 'Who blocked it?')
  await expect(blocked).toContainText('The root of the chain is schedule.rebuild')
  await expect(blocked.getByRole('listitem')).toContainText([
    'schedule.rebuild',
    'schedule.update',
    'task.complete',
    'task.move',
    'task.update',
  ])
  await expectAccessible(page)

  await blocked.getByRole('link', { name: 'schedule.rebuild' }).first().click()
  await expect(card(page, 'Who blocked it?')).toContainText('Nothing did. It held up schedule.update.')

  await sidePane(page).getByRole('button', { name: 'Show on timeline' }).click()
  await expect(page.getByRole('listbox').getByRole('option', { selected: true })).toHaveText(
    'schedule.rebuild',
  )
  await expectAccessible(page)
})

test('Share copies the diagnosis, and saves a small recording that gives the same chain', async ({
  page,
  context,
}) => {
  await context.grantPermissions(['clipboard-read', 'clipboard-write'])
  await openSlowestOfHotResource(page)
  const chain = await card(page, 'Who blocked it?').getByRole('paragraph').innerText()
  const [, slowest] = /instruction=([^&]+)/.exec(page.url())
  const saving = page.waitForEvent('download')
  await page.getByRole('button', { name: 'Share' }).click()
  const file = await readFile(await (await saving).path(), 'utf8')
  expect(await page.evaluate(() => navigator.clipboard.readText())).toMatch(
    /### Why slow\?\s+Took \*\*.*waiting for `task:1`/,
  )
  expect(new Set(JSON.parse(file).events.map((event) => event.instructionId)).size).toBe(5)

  await dropFile(page, 'shared.json', file)
  // The selection has put a recording in the URL already. It goes once the import is open.
  await expect(page).toHaveURL(/\?recording=\w+$/)
  await page.evaluate((id) => (location.hash = `/instruction/${id}`), slowest)
  await expect(card(page, 'Who blocked it?')).toContainText(chain)
})

test('a rollback is explained, and replayed to its end @slow', async ({ page }) => {
  const events = await runDemo({ scenario: 'rollback-storm', duration: 3000 })
  const { instructionId } = events.find(({ payload }) => payload.reasonClass === 'conflict')
  await page.setViewportSize({ width: 390, height: 800 })
  await openDashboard(page, `/instruction/${instructionId}`)
  await expect(page.getByText('This instruction is not in the open recording')).toBeVisible()
  await ingest(page, events)
  await expect(card(page, 'Why rolled back?')).toContainText('was answered with 409')
  await expect(card(page, 'Before and after')).toContainText('column')

  const replay = card(page, 'Events')
  await replay.getByRole('button', { name: 'Next event' }).click()
  await expect(replay.getByRole('status')).toContainText('Event 1 of')
  await expect(replay.getByRole('group')).toContainText('instructionType: "task.move"')
  await replay.getByRole('button', { name: /optimistic\.rolled_back/ }).click()
  await replay.getByRole('button', { name: 'Replay' }).click()
  await expect(replay.getByRole('status')).toHaveText(/^Event (\d+) of \1 .* Failed$/)
  await expect(replay.getByRole('button', { name: 'Replay' })).toBeVisible()
  await expectNoSidewaysScroll(page)
  await expectAccessible(page)
})

test('a payload shows its types', async ({ page }) => {
  await openDashboard(page, '/instruction/A')
  await page.evaluate(() => {
    const payload = { big: 10n, map: new Map([['key', new Date(0)]]), error: new RangeError('too far') }
    Object.assign(payload, { self: payload })
    window.frontcpu.collector.emit({
      eventType: 'instruction.created',
      instructionId: 'A',
      payload: { payload },
    })
  })
  const dispatch = card(page, 'Dispatch')
  await dispatch.getByRole('button', { name: 'map: Map(1)' }).click()
  for (const line of [
    'big: 10n',
    '"key": 1970-01-01T00:00:00.000Z',
    'error: RangeError: too far',
    'self: [Circular]',
  ]) {
    await expect(dispatch).toContainText(line)
  }
})

test('the dispatching line opens in the editor where the page names one, and is text otherwise', async ({
  page,
}) => {
  const callSource = { file: '/src/my board.ts', line: 12, column: 3 }
  const events = ['A', 'B'].flatMap((id) =>
    instruction(id, 'a', [DEMO_ORIGIN, 'created', {}, { callSource }]),
  )
  await openDashboard(page, '/?instruction=A')
  await ingest(page, events)
  await expect(card(page, 'Dispatch')).toContainText('/src/my board.ts:12:3')
  await expect(page.getByTitle('Open in the editor')).toHaveCount(0)

  await page.route('**/editor?*', (route) => route.fulfill())
  await page.evaluate(() => {
    document.head.append(
      Object.assign(document.createElement('meta'), { name: 'frontcpu-editor', content: '/editor?file=' }),
    )
    location.hash = '/?instruction=B'
  })
  const opening = page.waitForRequest('**/editor?*')
  await card(page, 'Dispatch').getByTitle('Open in the editor').click()
  expect(new URL((await opening).url()).searchParams.get('file')).toBe('/src/my board.ts:12:3')
})
