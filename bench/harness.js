import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { chromium } from '@playwright/test'
import { build, preview } from 'vite'
import { launchOptions } from '../scripts/browser.js'

const root = fileURLToPath(new URL('..', import.meta.url))

/**
 * Builds `page` (an HTML file; 'index.html' is the dashboard) for production, serves it on loopback, and
 * calls `use` with its URL and a Chromium whose profile is on disk. The page is cross-origin isolated, which
 * gives it a fine timer and `performance.measureUserAgentSpecificMemory`.
 */
export async function withBuiltPage(page, use) {
  const scratch = mkdtempSync(join(tmpdir(), 'frontcpu-bench-'))
  const config = {
    root,
    logLevel: 'warn',
    build: { outDir: join(scratch, 'site'), emptyOutDir: true, rolldownOptions: { input: join(root, page) } },
    preview: {
      host: '127.0.0.1',
      port: 0,
      headers: {
        'Cross-Origin-Opener-Policy': 'same-origin',
        'Cross-Origin-Embedder-Policy': 'require-corp',
      },
    },
  }
  await build(config)
  const server = await preview(config)
  const context = await chromium.launchPersistentContext(join(scratch, 'profile'), {
    ...launchOptions(['--js-flags=--expose-gc', '--enable-precise-memory-info']),
    viewport: { width: 1440, height: 900 },
  })
  try {
    return await use({ context, url: new URL(page, server.resolvedUrls.local[0]).href })
  } finally {
    await context.close()
    await server.close()
    rmSync(scratch, { recursive: true, force: true })
  }
}

export function median(values) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)]
}
