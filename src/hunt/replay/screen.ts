import type { Frame, Page } from '@playwright/test'
import { hideNotices, showNotices } from '../page/look'
import type { PageOutcome } from './outcome'

export type PageScreen = Pick<PageOutcome, 'snapshot' | 'notices' | 'busyMarks'>

/** The overlays of dev servers and of FrontCPU itself are not the app's. */
const OVERLAYS =
  'nextjs-portal, next-route-announcer, vite-error-overlay, #webpack-dev-server-client-overlay, frontcpu-dock'

/** What a page shows, with the frames of its own origin. */
export async function screenOf(page: Page): Promise<PageScreen> {
  const own = [new URL(page.url()).origin, 'about:srcdoc']
  const frames = page
    .frames()
    .filter((frame) => frame === page.mainFrame() || own.some((start) => frame.url().startsWith(start)))
  const screens = await Promise.all(frames.map(screenOfFrame))
  return {
    snapshot: screens.map(({ snapshot }) => snapshot).join('\n'),
    notices: screens.flatMap(({ notices }) => notices),
    busyMarks: screens[0].busyMarks,
  }
}

async function screenOfFrame(frame: Frame): Promise<PageScreen> {
  const { hidden, ...rest } = await frame.evaluate(hideNotices, OVERLAYS)
  const snapshot = await frame.locator(':root').ariaSnapshot()
  if (hidden > 0) await frame.evaluate(showNotices)
  return { snapshot, ...rest }
}
