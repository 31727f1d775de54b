import { defineConfig } from '@playwright/test'
import { launchOptions } from './scripts/browser.js'

const port = Number(process.env.FRONTCPU_TEST_PORT ?? 4390)
const baseURL = `http://127.0.0.1:${port}`
const parts = process.env.FRONTCPU_TEST_BUILD ?? 'dashboard library'

export default defineConfig({
  testDir: 'tests/browser',
  testMatch: '*.spec.ts',
  timeout: 120_000,
  expect: { timeout: 20_000 },
  workers: Number(process.env.FRONTCPU_TEST_WORKERS ?? 2),
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  reportSlowTests: { max: 8, threshold: 30_000 },
  globalSetup: './tests/support/temporary-cache.ts',
  use: { baseURL, viewport: { width: 1440, height: 900 }, launchOptions: launchOptions() },
  projects: [
    // A browser test that takes over about 6 s is tagged, unless it is the one test of a main journey.
    { name: 'quick', grepInvert: /@slow/ },
    { name: 'slow', grep: /@slow/ },
  ],
  webServer: {
    command: `node scripts/build.js ${parts} && vite preview --host 127.0.0.1 --port ${port} --strictPort`,
    port,
    timeout: 180_000,
  },
})
