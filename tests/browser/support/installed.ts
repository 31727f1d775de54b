import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test as base } from '@playwright/test'
import { asTarball, binOf, installApp, startServer } from './consumer'

const GALLERY_PACKAGES = [
  'vue',
  'pinia',
  '@pinia/colada',
  '@tanstack/react-query',
  'axios',
  'ky',
  'ofetch',
  'ws',
]
const NEWEST = ['vite', '@vitejs/plugin-vue', '@vitejs/plugin-react', 'react', 'react-dom']

export const installGallery = (install, packages = NEWEST) =>
  install('examples/gallery', [...GALLERY_PACKAGES, ...packages])

export const startVite = (app, ...args) =>
  startServer(app, binOf(app, 'vite'), '--host', '127.0.0.1', '--port', '0', ...args)

/** `install(app, packages)` copies an app out of the checkout, installs our tarball in it, and gives its folder. */
export const test = base.extend({
  install: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const scratch = mkdtempSync(join(tmpdir(), 'frontcpu-installed-'))
      const tarball = await asTarball(scratch)
      await use(async (app, packages) => {
        const folder = mkdtempSync(join(scratch, 'app-'))
        await installApp(app, folder, tarball, packages)
        return folder
      })
      rmSync(scratch, { recursive: true, force: true })
    },
    { scope: 'worker', timeout: 120_000 },
  ],
})
