import { gzipSync } from 'node:zlib'
import { build } from 'vite'
import { expect, test } from 'vitest'

test('the pipeline with its fetch transport is under 12 KB gzipped, and has no recording code', async () => {
  const { output } = await build({
    configFile: false,
    logLevel: 'error',
    build: {
      write: false,
      rolldownOptions: { input: 'src/cpu/pipeline.ts', preserveEntrySignatures: 'strict' },
    },
  })
  const [{ code }] = output
  expect(output).toHaveLength(1)
  expect(code).toContain('PerformanceObserver')
  expect(code).not.toContain('instruction.created')
  expect(gzipSync(code).length).toBeLessThan(12_000)
})
