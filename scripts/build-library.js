// Builds dist/lib (the importable modules and the command) and dist/worker.js.
import { fileURLToPath } from 'node:url'
import { build } from 'vite'
import { ALL_ENTRIES } from './entries.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const shared = { root, configFile: false, logLevel: 'warn', publicDir: false }

// A library cannot know the URL that its worker would be served from, so it carries the worker as text.
const inlineWorker = {
  name: 'inline-worker',
  enforce: 'pre',
  resolveId(id, importer) {
    return id.endsWith('?worker') ? this.resolve(`${id}&inline`, importer) : undefined
  },
}

await build({
  ...shared,
  plugins: [inlineWorker],
  worker: { rolldownOptions: { output: { minify: true } } },
  build: {
    outDir: 'dist/lib',
    target: 'es2022',
    minify: false,
    lib: { entry: ALL_ENTRIES, formats: ['es'] },
    rolldownOptions: {
      external: [/^node:/],
      // A file per module, so that an app's bundler drops all that the app does not use. The few packages
      // that we need come along, outside any node_modules, which npm would leave out.
      output: {
        preserveModules: true,
        preserveModulesRoot: 'src',
        entryFileNames: ({ name }) =>
          `${name.replace(/^.*node_modules\//, 'vendor/').replace(/\?.*/, '.inline')}.js`,
      },
    },
  },
})

await build({
  ...shared,
  build: {
    outDir: 'dist',
    emptyOutDir: false,
    license: { fileName: 'worker-licenses.md' },
    target: 'es2022',
    lib: {
      entry: 'src/logging/worker/logger-worker.ts',
      formats: ['iife'],
      name: 'worker',
      fileName: () => 'worker.js',
    },
  },
})
