// Makes the README's pictures from the production build and a seeded run of the demo.
import { fileURLToPath } from 'node:url'
import { withBuiltPage } from '../bench/harness.js'

const pathOf = (name) => fileURLToPath(new URL(`../docs/images/${name}.png`, import.meta.url))
const SETTLE_MS = 1_500

await withBuiltPage('index.html', async ({ context, url }) => {
  const page = await context.newPage()
  const start = (scenario) =>
    page.evaluate((scenario) => window.frontcpu.demo.start({ scenario, seed: 1 }), scenario)

  async function shoot(name) {
    for (const colorScheme of ['light', 'dark']) {
      await page.emulateMedia({ colorScheme })
      await page.waitForTimeout(SETTLE_MS)
      await page.screenshot({ path: pathOf(`${name}-${colorScheme}`) })
    }
  }

  await page.goto(url)
  await page.waitForTimeout(20_000)
  await shoot('overview')

  await page.evaluate(() => window.frontcpu.recordings.create('Hot resource'))
  await start('hot-resource')
  await page.waitForTimeout(6_000)
  await page.evaluate(async () => {
    await window.frontcpu.demo.stop()
    const [{ instructionId }] = await window.frontcpu.debugger.getSlowestInstructions(1)
    location.hash = `/timeline?instruction=${instructionId}`
  })
  await shoot('timeline')
})
