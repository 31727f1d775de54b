// Builds dist/lib (the importable modules and the command), dist/page and dist/worker.js.
import { basename } from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'vite'
import { MODULE_ENTRIES, PAGE_SCRIPTS, PEERS } from './entries.js'
import { pinGlobals } from './pin-globals.js'

const root = fileURLToPath(new URL('..', import.meta.url))
const shared = { root, configFile: false, logLevel: 'warn', publicDir: false }
const isForNode = (entry) => entry.startsWith('src/node/')

// A library cannot know the URL that its worker would be served from, so it carries the worker as text.
const inlineWorker = {
  plugins: [
    {
      name: 'inline-worker',
      enforce: 'pre',
      resolveId(id, importer) {
        return id.endsWith('?worker') ? this.resolve(`${id}&inline`, importer) : undefined
      },
    },
  ],
  worker: { rolldownOptions: { output: { minify: true } } },
}

// The plugin serves the worker as a file, and always gives its URL.
const servedWorker = {
  plugins: [
    {
      name: 'served-worker',
      enforce: 'pre',
      resolveId: (id) => (id.endsWith('?worker') ? '\0no-worker' : undefined),
      load: (id) => (id === '\0no-worker' ? 'export default null' : undefined),
    },
  ],
}

await build({
  ...shared,
  ...inlineWorker,
  build: {
    outDir: 'dist/lib',
    target: 'es2022',
    minify: false,
    license: { fileName: 'licenses.md' },
    lib: { entry: MODULE_ENTRIES.filter((entry) => !isForNode(entry)), formats: ['es'] },
    rolldownOptions: {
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
  ssr: { noExternal: true, external: [...PEERS, 'bufferutil', 'utf-8-validate'] },
  build: {
    ssr: true,
    outDir: 'dist/lib/node',
    target: 'node20',
    license: { fileName: 'licenses.md' },
    rolldownOptions: {
      input: Object.fromEntries(
        MODULE_ENTRIES.filter(isForNode).map((entry) => [
          entry.slice('src/node/'.length, -'.ts'.length),
          entry,
        ]),
      ),
      output: { chunkFileNames: 'shared/[name]-[hash].js' },
    },
  },
})

const pageScripts = new Map()
for (const [index, entry] of PAGE_SCRIPTS.entries()) {
  const name = basename(entry, '.ts')
  const variable = name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())
  pageScripts.set(`${root}dist/page/${name}.js`, variable)
  await build({
    ...shared,
    ...servedWorker,
    define: { 'process.env.NODE_ENV': '"development"' },
    build: {
      outDir: 'dist/page',
      emptyOutDir: index === 0,
      target: 'es2022',
      lib: {
        entry,
        formats: ['iife'],
        name: variable,
        fileName: () => `${name}.js`,
      },
    },
  })
}
pinGlobals(pageScripts)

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
