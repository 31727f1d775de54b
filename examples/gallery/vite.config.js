import react from '@vitejs/plugin-react'
import vue from '@vitejs/plugin-vue'
import frontcpu from 'frontcpu-devtools/vite'
import { defineConfig } from 'vite'
import { gallery } from './server/plugin.js'

export default defineConfig({
  plugins: [vue(), react(), frontcpu(), gallery()],
  // The server writes the pages, so Vite has no HTML file to start from.
  optimizeDeps: { entries: ['*/main.{js,jsx}'] },
})
