import { runDemo } from '../support/run-demo'
import {
  card,
  expect,
  expectAccessible,
  expectNoSidewaysScroll,
  goToPanel,
  ingest,
  openDashboard,
  sidePane,
  test,
} from './support/dashboard'

test('in hot-resource, what-if says what each fix would buy and which would let writes race @slow', async ({
  page,
}) => {
  await openDashboard(page)
  await goToPanel(page, 'What if')
  const prediction = card(page, 'Prediction')
  await expect(prediction).toContainText('No data')

  await ingest(page, await runDemo({ scenario: 'hot-resource' }))
  await expect(prediction).toContainText('Choose a change')
  await expect(prediction).toContainText('service times stay as recorded')

  await page.getByLabel('Type to make faster').selectOption('schedule.rebuild')
  await page.getByLabel('Speed-up').selectOption('10×')
  await expect(prediction).toContainText('With schedule.rebuild 10× faster, p95 would fall from')
  await expect(prediction).not.toContainText('race')

  await card(page, 'Worth trying')
    .getByRole('button', { name: /out-of-order on task:\*/ })
    .click()
  await expect(prediction).toContainText('Writes would race.')
  await expectAccessible(page)
  await prediction.getByRole('link', { name: 'task.complete' }).first().click()
  await expect(sidePane(page)).toContainText('task.complete')

  await page.goBack()
  await page.goBack()
  await expect(page.getByLabel('Type to make faster')).toHaveValue('schedule.rebuild')
  await page.setViewportSize({ width: 390, height: 800 })
  await expectNoSidewaysScroll(page)
})

test('a change is read from the URL, and nonsense in it is left out', async ({ page }) => {
  await openDashboard(page, '/what-if?slots=5&resource=task:*&strategy=fifo&faster=task.update&factor=-1')
  await ingest(page, await runDemo({ scenario: 'burst', duration: 4000 }))
  await expect(card(page, 'Prediction')).toContainText('With 5 slots, p95 would rise')
  await expect(page.getByLabel('Concurrency limit')).toHaveValue('5')
  await card(page, 'Change').getByRole('button', { name: 'Clear' }).click()
  await expect(card(page, 'Prediction')).toContainText('Choose a change')
})
