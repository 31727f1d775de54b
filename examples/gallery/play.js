// Plays a page of the gallery in Playwright, for the tests and for the sample recording.
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from '@playwright/test'

const QUIET_TIME = 200
/** The network shows nothing of a reply that provoking holds, which it does for up to so long. */
const LONGEST_HOLD = { reorder: 1000, slow: 1500 }

function userOf(page, hold = 0) {
  const app = page.locator('#app')
  const button = (name) => app.getByRole('button', { name, exact: true })
  const control = (name) => page.request.post(new URL(`/api/${name}`, page.url()).href)
  const inFlight = new Set()
  let lastEnd = 0
  let isHurried = false
  const ended = (request) => inFlight.delete(request) && (lastEnd = Date.now())
  const answered = (response) => ended(response.request())
  const started = (request) => request.url().includes('/api/') && inFlight.add(request)
  page.on('request', started).on('response', answered).on('requestfailed', ended)

  return {
    click: (name) => button(name).click({ force: isHurried }),
    clickIfShown: async (name) => (await button(name).isVisible()) && button(name).click(),
    doubleClick: (name) => button(name).dblclick({ delay: 40 }),
    fill: (label, text) => app.getByLabel(label).fill(text),
    type: (label, text) => app.getByLabel(label).pressSequentially(text, { delay: 60 }),
    scrollToEnd: (label) => app.getByLabel(label).evaluate((list) => list.scrollTo(0, list.scrollHeight)),
    see: (shown) =>
      shown.field
        ? expect(app.getByLabel(shown.field)).toHaveValue(shown.value)
        : app.filter({ hasText: shown }).waitFor(),
    wait: sleep,
    /** No reply comes before the last of the steps. */
    async quickly(...steps) {
      await control('pause')
      for (const step of steps) {
        await step()
        // On a busy machine, waiting for the next button to stand still can outlast a hold.
        isHurried = hold > 0
      }
      isHurried = false
      await control('resume')
    },
    async waitForReplies() {
      await sleep(hold)
      do await sleep(50)
      while (inFlight.size > 0 || Date.now() - lastEnd < QUIET_TIME)
    },
    leave: () => page.off('request', started).off('response', answered).off('requestfailed', ended),
  }
}

/**
 * Opens one of `PAGES`, does what its "Try it" says, and waits for the wrong or the right outcome.
 * `provoke` takes the settings of `window.frontcpu.provoke`, and makes the server answer at once.
 */
export async function play(page, origin, { entry, variant, path }, { provoke } = {}) {
  const user = userOf(page, LONGEST_HOLD[provoke?.mode])
  const server = provoke ? '?server=instant' : entry.racesTheLoad ? '?server=paused' : ''
  await page.goto(new URL(path + server, origin).href)
  await page.locator('#app > *').first().waitFor({ state: 'attached' })
  await page.evaluate(() => window.frontcpu.ready)
  if (entry.loaded) await user.see(entry.loaded)
  if (provoke) await page.evaluate((settings) => window.frontcpu.provoke(settings), provoke)
  await entry.play?.(user, variant)
  if (!entry.hangs) await user.waitForReplies()
  await user.see((variant === 'bug' && entry.wrong) || entry.right)
  user.leave()
}

/** Does what "Try it" says on a server that answers at once, and waits for the replies after each step. */
export async function playPatiently(page, origin, { entry, path }) {
  const hurried = userOf(page)
  const user = {
    ...hurried,
    isPatient: true,
    doubleClick: hurried.click,
    async quickly(...steps) {
      for (const step of steps) {
        await step()
        await user.waitForReplies()
      }
    },
  }
  await page.goto(new URL(`${path}?server=instant&bare`, origin).href)
  await page.locator('#app > *').first().waitFor({ state: 'attached' })
  await user.quickly(
    () => entry.loaded && user.see(entry.loaded),
    () => entry.play?.(user),
  )
  user.leave()
}
