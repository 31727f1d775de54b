import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'vite'

export default defineConfig({
  // Relative, so that the built dashboard can be served from any path.
  base: './',
  plugins: [vue()],
  build: {
    outDir: 'dist/dashboard',
    license: { fileName: 'licenses.md' },
    // ECharts is one chunk of about 600 kB, which only the panels with charts load.
    chunkSizeWarningLimit: 650,
  },
  worker: { format: 'es' },
})
