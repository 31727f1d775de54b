import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { chromium } from '@playwright/test'

const NAMES = [
  // Chromium without its windows, in which the tests take half the time.
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
  'chrome',
  'chrome.exe',
]

export function findOnPath(...names) {
  const folders = (process.env.PATH ?? '').split(delimiter)
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find((path) => existsSync(path))
}

/** The browser for tests, benchmarks and screenshots: CHROMIUM_PATH, else the PATH, else Playwright's own. */
export function findBrowser() {
  const setting = process.env.CHROMIUM_PATH
  if (setting) return existsSync(setting) ? setting : undefined
  return findOnPath(...NAMES) ?? [chromium.executablePath()].find((path) => existsSync(path))
}

export function launchOptions(extraArguments = []) {
  return { executablePath: findBrowser(), args: ['--disable-quic', ...extraArguments] }
}
