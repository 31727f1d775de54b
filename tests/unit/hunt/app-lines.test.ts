import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { AppLines } from '../../../src/hunt/lines/app-lines'

const ORIGIN = 'http://127.0.0.1:1'

/** Its first line is the source's third. */
const mapOf = (source, more = {}) => ({ version: 3, sources: [source], names: [], mappings: 'AAEA', ...more })
const inline = (map) => `//# sourceMappingURL=data:application/json;base64,${btoa(JSON.stringify(map))}`

async function linesOf(files, ...places) {
  const served = new Map(Object.entries(files).map(([path, text]) => [ORIGIN + path, text]))
  const lines = new AppLines({
    origins: [ORIGIN],
    scripts: [...served.keys()],
    textAt: (url) => served.get(url),
  })
  const frames = places.map((place) => `    at load (${place.startsWith('/') ? ORIGIN : ''}${place})`)
  return (await lines.inStack(['Error', ...frames].join('\n'))).map(({ file, line }) => `${file}:${line}`)
}

test("Vite's inline map gives the line, in a folder with parentheses too", async () => {
  const files = { '/src/(shop)/Cart.vue?t=1': `load()\n${inline(mapOf('Cart.vue'))}` }
  expect(await linesOf(files, '/src/(shop)/Cart.vue?t=1:1:1')).toEqual(['src/(shop)/Cart.vue:3'])
})

test("each section of Turbopack's map has its own offset, and a library's is left out", async () => {
  const sources = [
    'turbopack:///[project]/node_modules/ky/index.js',
    pathToFileURL('app/[id]/api.js').href,
    'turbopack:///[project]/app/page.jsx',
  ]
  const sections = sources.map((source, index) => ({
    offset: { line: index * 10, column: 0 },
    map: mapOf(source),
  }))
  const files = {
    '/chunk.js': 'load()\n//# sourceMappingURL=chunk.js.map',
    '/chunk.js.map': JSON.stringify({ version: 3, sections }),
  }
  expect(await linesOf(files, '/chunk.js:1:1', '/chunk.js:11:1', '/chunk.js:21:1')).toEqual([
    'app/[id]/api.js:3',
    'app/page.jsx:3',
  ])
})

test('a module that webpack evaluates is found in its bundle', async () => {
  const name = 'webpack-internal:///(browser)/./src/a.js'
  const module = `load()\n${inline(mapOf('webpack://shop/./src/a.js?1f3c'))}\n//# sourceURL=${name}\n`
  expect(await linesOf({ '/main.js': `eval(${JSON.stringify(module)})` }, `${name}:1:1`)).toEqual([
    'src/a.js:3',
  ])
})

test('a script with no map keeps its lines, unless it is a library or was minified', async () => {
  const files = {
    '/lib.js': '/*! A library | MIT */\nsend()',
    '/bundle.js': 'a();'.repeat(500),
    '/ignored.js': `send()\n${inline(mapOf('router.ts', { ignoreList: [0] }))}`,
    '/app.js': '\nload()',
  }
  const places = [
    '/lib.js:2:1',
    '/bundle.js:1:9',
    '/ignored.js:1:1',
    'webpack://shop/./a.js?:4:1',
    '/app.js:2:1',
  ]
  expect(await linesOf(files, ...places)).toEqual(['app.js:2'])
})
