import { expect, test } from 'vitest'
import { isDevServerTraffic } from '../../../src/model/dev-traffic'

test.each([
  '/base/@vite/client',
  '/__open-in-editor?file=a.vue',
  '/__cpu/relay',
  '/__nextjs_original-stack-frames',
  '/_next/hmr?id=1',
  '/_next/webpack-hmr',
  '/_next/static/webpack/b12f.webpack.hot-update.json',
  '/_next/static/development/_devMiddlewareManifest.json',
  '/__webpack_hmr',
  '/rsbuild-hmr',
  '/__nuxt_devtools__/client/',
  '/__astro_dev_toolbar',
  '/__get-internal-source-map',
  '/browser-sync/socket.io/',
])("%s is a dev server's", (path) => expect(isDevServerTraffic(`http://localhost:3000${path}`)).toBe(true))

test.each([
  '/orders/__data.json',
  '/__manifest?paths=/editor',
  '/__/auth/handler',
  '/__api/editor',
  '/__devices',
  '/_next/data/development/editor.json',
  '/api/hmr',
  '/devtools/reviews',
  '/search?q=/@vite/client',
  '/ws',
])("%s is the app's", (path) => expect(isDevServerTraffic(`http://vite-hmr:3000${path}`)).toBe(false))

test("Vite's socket is known by its protocol", () => {
  expect(isDevServerTraffic('ws://localhost:5173/?token=a', 'vite-hmr')).toBe(true)
  expect(isDevServerTraffic('ws://localhost:5173/?token=a', 'graphql-ws')).toBe(false)
})
