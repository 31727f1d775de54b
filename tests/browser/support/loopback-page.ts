import { test } from '@playwright/test'
import { startLoopbackServer } from '../../support/loopback-server'
import { startSourcePage } from './dev-server'

/** Opens each test on an empty page that can import `/src/…`, with a fresh API server on another origin. */
export function useLoopbackPage() {
  const api = {} as Awaited<ReturnType<typeof startLoopbackServer>>
  let site

  test.beforeAll(async () => void (site = await startSourcePage()))
  test.afterAll(() => site.close())
  test.beforeEach(async ({ page }) => {
    Object.assign(api, await startLoopbackServer())
    await page.goto(site.url)
  })
  test.afterEach(() => api.close())
  return api
}
