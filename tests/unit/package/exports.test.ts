import { expect, test } from 'vitest'
import manifest from '../../../package.json'

// Each of these is a promise: add to the snapshot, and never take from it.
test('the public exports', async () => {
  const modules = {
    '.': await import('../../../src/index'),
    './vite': await import('../../../src/node/vite'),
    './front-cpu': await import('../../../src/sources/front-cpu'),
    './source': await import('../../../src/capture/source-api'),
    './playwright': await import('../../../src/node/playwright'),
    './pinia': await import('../../../src/sources/pinia'),
  }
  const names = Object.keys(manifest.exports).map((path) => [path, Object.keys(modules[path] ?? {}).sort()])
  expect(Object.fromEntries(names)).toMatchSnapshot()
})
