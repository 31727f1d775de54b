// Finds Playwright and a Chromium on this machine, and closes all that it started.
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { delimiter, join } from 'node:path'
import type { Browser, BrowserType, LaunchOptions } from '@playwright/test'
import { firstLineOf } from '../../../model/errors'

const PACKAGES = ['@playwright/test', 'playwright', 'playwright-core']
/** The first that can choose a selector for an element. */
const OLDEST_PLAYWRIGHT = '1.59'
const HOW_TO_INSTALL = `Install it with "npm install --save-dev @playwright/test@latest", or run without a project:
  npx --package playwright-core --package frontcpu-devtools frontcpu-devtools hunt URL`
const NO_BROWSER =
  'Install Chrome, Edge or Chromium, or run "npx playwright install chromium", or set CHROMIUM_PATH to a browser.'
/** The first is Chromium without its windows, in which a hunt takes half the time. */
const PROGRAMS = [
  'chromium-headless-shell',
  'google-chrome',
  'microsoft-edge',
  'chromium',
  'chromium-browser',
]

/** Under `npx` this package is in a cache, apart from the project's own packages, so both places are searched. */
function findPlaywright(): BrowserType {
  const places = [join(process.cwd(), 'package.json'), import.meta.url].map((from) => createRequire(from))
  let tooOld: string | undefined
  for (const require of places)
    for (const name of PACKAGES) {
      if (!require.resolve.paths(name)?.some((folder) => existsSync(join(folder, name)))) continue
      const { version } = require(`${name}/package.json`) as { version: string }
      if (version.localeCompare(OLDEST_PLAYWRIGHT, 'en', { numeric: true }) >= 0)
        return (require(name) as { chromium: BrowserType }).chromium
      tooOld = version
    }
  const found = tooOld ? `and ${tooOld} is installed` : 'and it is not installed'
  throw new Error(`A hunt needs Playwright ${OLDEST_PLAYWRIGHT} or newer, ${found}. ${HOW_TO_INSTALL}`)
}

function candidates(): LaunchOptions[] {
  const { CHROMIUM_PATH, PATH = '' } = process.env
  if (CHROMIUM_PATH && !existsSync(CHROMIUM_PATH))
    throw new Error(
      `CHROMIUM_PATH is ${CHROMIUM_PATH}, which does not exist. Point it at Chrome, Edge or Chromium.`,
    )
  if (CHROMIUM_PATH) return [{ executablePath: CHROMIUM_PATH }]
  const onPath = PROGRAMS.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name)))
  const installed = [...onPath, '/Applications/Chromium.app/Contents/MacOS/Chromium'].filter((path) =>
    existsSync(path),
  )
  return [
    ...installed.map((executablePath) => ({ executablePath })),
    { channel: 'chrome' },
    { channel: 'msedge' },
    {},
  ]
}

export class Browsers {
  private readonly chromium = findPlaywright()
  private readonly candidates = candidates()
  private readonly launches: Promise<Browser>[] = []

  readonly launch = (args: string[]): Promise<Browser> => {
    const launching = this.firstThatStarts(args)
    this.launches.push(launching)
    return launching
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.launches.map(async (launching) => (await launching).close()))
  }

  private async firstThatStarts(args: string[]): Promise<Browser> {
    // The command handles signals itself, so that it can first report what it has found.
    const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false }
    let reason = ''
    for (const candidate of this.candidates) {
      try {
        return await this.chromium.launch({ ...candidate, ...signals, args })
      } catch (error) {
        if (candidate.executablePath)
          reason ||= `${candidate.executablePath} did not start (${firstLineOf(error)}).`
      }
    }
    throw new Error(`${reason || 'No browser was found.'} ${NO_BROWSER}`)
  }
}
