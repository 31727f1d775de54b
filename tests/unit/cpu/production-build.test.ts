import { build } from 'vite'
import { expect, test } from 'vitest'

test('an app that uses only the pipeline ships no recording code', async () => {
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
})
