import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from '@playwright/test'

const NAMES = [
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
]

/** The browser for tests, benchmarks and screenshots: CHROMIUM_PATH, else the PATH, else Playwright's own. */
export function findBrowser() {
  const setting = process.env.CHROMIUM_PATH
  if (setting) return existsSync(setting) ? setting : undefined
  const folders = (process.env.PATH ?? '').split(delimiter)
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name)))
  return [...onPath, chromium.executablePath()].find((path) => existsSync(path))
}

export function launchOptions(extraArguments = []) {
  return { executablePath: findBrowser(), args: ['--disable-quic', ...extraArguments] }
}
