import { expect, test } from 'vitest'
import manifest from '../../../package.json'

// Each of these is a promise: add to the snapshot, and never take from it.
test('the public exports', async () => {
  const modules = {
    '.': await import('../../../src/index'),
    './vite': await import('../../../src/integrations/vite'),
    './front-cpu': await import('../../../src/integrations/front-cpu'),
    './pinia': await import('../../../src/integrations/pinia'),
  }
  const names = Object.keys(manifest.exports).map((path) => [path, Object.keys(modules[path] ?? {}).sort()])
  expect(Object.fromEntries(names)).toMatchSnapshot()
})
