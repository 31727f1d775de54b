import vue from '@vitejs/plugin-vue'
import frontcpu from 'frontcpu-devtools/vite'
import { defineConfig } from 'vite'
import { taskApi } from '../task-api.js'

export default defineConfig({ plugins: [vue(), frontcpu(), taskApi()] })
