// The built dashboard in Chromium at 1440 × 900, with the demo running, on a generated recording of 10,000
// events and then one of 1,000,000.
// - First paint: from the change of route to the frame after the last loading state is gone and every chart has
//   a canvas. Each visit starts from the recordings screen. The median of five, after one that loads the code.
// - Longest task: of the page's main thread in a Chrome trace, while real mouse input pans, zooms and scrubs the
//   timeline of the whole recording.
// - Heap: the page's JavaScript heap, its buffers and its DOM after a collection, on the route where that is
//   largest. The worker, which holds the events, has its own.
// - First screen: every script that the page and its worker fetch until the overview shows the demo, gzipped.
import { PANEL_ROUTES } from '../../tests/browser/support/routes.js'
import { gzipSync } from 'node:zlib'
import { longestTask, median, withBuiltPage } from '../harness.js'

const [SMALL, LARGE] = [10_000, 1_000_000]
const VISITS = 5
const RESTING_ROUTE = '#/recordings'
const STEPS = 60

/** Runs in the page. */
function timeToPaint(hash) {
  const { title } = document
  const isDrawn = () =>
    document.title !== title &&
    !document.querySelector('main .waiting[aria-busy], main x-vue-echarts:not(:has(canvas))')
  const start = performance.now()
  location.hash = hash
  return new Promise((resolve) => {
    const onFrame = () =>
      isDrawn() ? setTimeout(() => resolve(performance.now() - start)) : requestAnimationFrame(onFrame)
    requestAnimationFrame(onFrame)
  })
}

async function visit(page, hash) {
  const from = hash === RESTING_ROUTE ? '#/query' : RESTING_ROUTE
  await page.evaluate((to) => (location.hash = to), from)
  await page.waitForTimeout(200)
  return page.evaluate(timeToPaint, hash)
}

async function heapOf(devtools) {
  await devtools.send('HeapProfiler.collectGarbage')
  const { usedSize, backingStorageSize, embedderHeapUsedSize } = await devtools.send('Runtime.getHeapUsage')
  return usedSize + backingStorageSize + embedderHeapUsedSize
}

async function measureRoutes(page, devtools, events) {
  const id = await page.evaluate(async (events) => {
    await window.frontcpu.demo.generate({ events, seed: 1 })
    await window.frontcpu.demo.start()
    return (await window.frontcpu.debugger.getSlowestInstructions(1))[0].instructionId
  }, events)
  const paints = new Map()
  let heap = 0
  for (const route of [...PANEL_ROUTES, '#/instruction/:id']) {
    const times = []
    for (let round = 0; round <= VISITS; round++)
      times.push(await visit(page, route.replace(':id', encodeURIComponent(id))))
    paints.set(route, median(times.slice(1)))
    heap = Math.max(heap, await heapOf(devtools))
  }
  return { paints, heap }
}

async function timelineGestures(page) {
  await visit(page, '#/timeline')
  await page.getByRole('button', { name: 'Whole recording' }).click()
  const chart = await page.locator('main canvas').first().boundingBox()
  const slider = await page.getByRole('main').getByRole('slider').first().boundingBox()
  const { mouse, keyboard } = page
  const moveTo = ({ x, y, width, height }, across, options) =>
    mouse.move(x + width * across, y + height / 2, options)
  async function drag(box, from, to) {
    await moveTo(box, from)
    await mouse.down()
    await moveTo(box, to, { steps: STEPS })
    await moveTo(box, from, { steps: STEPS })
    await mouse.up()
  }
  return {
    async zooming() {
      await moveTo(chart, 0.5)
      await keyboard.down('Control')
      for (const turn of [-40, 40, -20])
        for (let step = 0; step < STEPS / 2; step++) await mouse.wheel(0, turn)
      await keyboard.up('Control')
    },
    panning: () => drag(chart, 0.9, 0.3),
    scrubbing: () => drag(slider, 0.05, 0.95),
  }
}

async function firstScreenBytes(page, url) {
  const scripts = new Set()
  const note = (request) => /^http.*\.js$/.test(request.url()) && scripts.add(request.url())
  page.context().on('request', note)
  await page.goto(url)
  await page.waitForFunction(async () => (await window.frontcpu?.ready, window.frontcpu?.demo))
  await page.waitForTimeout(3000)
  page.context().off('request', note)
  for (const worker of page.workers()) if (worker.url().startsWith('http')) scripts.add(worker.url())
  const sizes = await Promise.all(
    [...scripts].map(async (script) => gzipSync(await (await fetch(script)).arrayBuffer()).length),
  )
  return { bytes: sizes.reduce((sum, size) => sum + size), files: sizes.length }
}

const ms = (time) => `${time.toFixed(0)} ms`
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`

export default (report) =>
  withBuiltPage('index.html', async ({ context, url }) => {
    const page = await context.newPage()
    const devtools = await context.newCDPSession(page)
    const { bytes, files } = await firstScreenBytes(page, url)
    report({
      measure: 'JavaScript of the first screen, worker and demo included, gzipped',
      ours: `${(bytes / 1000).toFixed(0)} kB in ${files} files`,
      target: '< 350 kB',
      met: bytes < 350_000,
    })

    const small = await measureRoutes(page, devtools, SMALL)
    const large = await measureRoutes(page, devtools, LARGE)
    for (const [route, time] of large.paints) {
      const ratio = time / small.paints.get(route)
      report({
        measure: `First paint of \`${route}\`, 1,000,000 events`,
        ours: ms(time),
        beside: `${ms(small.paints.get(route))} at 10,000`,
        result: `${ratio.toFixed(1)}×`,
        target: '≤ 3×',
        met: ratio <= 3,
      })
    }
    for (const [gesture, act] of Object.entries(await timelineGestures(page))) {
      const { wall, processor } = await longestTask(page, devtools, act)
      report({
        measure: `Longest main-thread task while ${gesture} the timeline, 1,000,000 events`,
        ours: ms(wall),
        beside: `${ms(processor)} of processor time`,
        target: '≤ 50 ms',
        met: wall <= 50,
      })
    }
    const heap = Math.max(large.heap, await heapOf(devtools))
    report({
      measure: "The page's heap, 1,000,000 events",
      ours: megabytes(heap),
      beside: `${megabytes(small.heap)} at 10,000`,
      result: `${(heap / small.heap).toFixed(1)}×`,
      target: '< 100 MB',
      met: heap < 100e6,
    })
  })
