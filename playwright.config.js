import { defineConfig } from '@playwright/test'
import { launchOptions } from './scripts/browser.js'

const port = Number(process.env.FRONTCPU_TEST_PORT ?? 4390)
const baseURL = `http://127.0.0.1:${port}`

export default defineConfig({
  testDir: 'tests/browser',
  timeout: 120_000,
  expect: { timeout: 20_000 },
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: { baseURL, viewport: { width: 1440, height: 900 }, launchOptions: launchOptions() },
  webServer: {
    command: `vite build --logLevel warn && node scripts/build-library.js && vite preview --host 127.0.0.1 --port ${port} --strictPort`,
    url: baseURL,
    timeout: 180_000,
  },
})
