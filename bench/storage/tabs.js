import { memoryOf } from '../../tests/support/page-memory.js'

/** A tab of its own. Unless `keepStored`, the origin has nothing stored. */
export async function freshTab(context, url, keepStored = false) {
  const page = await context.newPage()
  const session = await context.newCDPSession(page)
  if (!keepStored)
    await session.send('Storage.clearDataForOrigin', { origin: new URL(url).origin, storageTypes: 'all' })
  await page.goto(url)
  const empty = (await memoryOf(page)).total
  return { page, memory: async () => ((await memoryOf(page)).total - empty) / 1e6 }
}

export async function inFreshTab(context, url, measure) {
  const tab = await freshTab(context, url)
  const result = await measure(tab)
  await tab.page.close()
  return result
}
