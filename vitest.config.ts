import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'vitest/config'

// These leave no patched global or module state behind, so they share workers and load the source once.
const PURE = [
  'tests/unit/{analysis,checks,cpu,demo,formats,query,recording,ui,words}/**/!(front-cpu*|fetch-*).test.ts',
]

export default defineConfig({
  plugins: [vue()],
  test: {
    testTimeout: 60_000,
    maxWorkers: '100%',
    globalSetup: 'tests/support/temporary-cache.ts',
    // Its imports have no file extensions, which only a bundler accepts.
    server: { deps: { inline: ['front-cpu'] } },
    projects: [
      { extends: true, test: { name: 'pure', include: PURE, isolate: false } },
      { extends: true, test: { name: 'unit', include: ['tests/unit/**/*.test.ts'], exclude: PURE } },
      {
        extends: true,
        test: { name: 'component', include: ['tests/component/**/*.test.ts'], environment: 'happy-dom' },
      },
    ],
  },
})
