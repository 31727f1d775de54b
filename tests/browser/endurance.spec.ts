import { memoryOf } from '../support/page-memory'
import { runDemo } from '../support/run-demo'
import { expect, openDashboard, test } from './support/dashboard'

const CHANGES = 200
const HOUR = 3_600_000
const EVENTS_PER_CHANGE = (50 * HOUR) / 1000 / CHANGES
const CAP = 4000

/** Runs in the page: adds the next slice of the hour, then shows `hash` until it has drawn its data. */
async function changePanel([change, hash, startedAt]) {
  const renamed = (id) => id && `${id}-${change}`
  const [{ timestamp: first }] = window.slice
  const events = window.slice.map(({ eventId, ...event }) => ({
    ...event,
    timestamp: startedAt + event.timestamp - first,
    instructionId: renamed(event.instructionId),
    correlationId: renamed(event.correlationId),
    payload: {
      ...event.payload,
      conflictingInstructions: event.payload.conflictingInstructions?.map(renamed),
    },
  }))
  await window.frontcpu.logger.ingestBatch(events)
  const { title } = document
  location.hash = hash.replace(':id', encodeURIComponent(events[0].instructionId))
  do await new Promise(requestAnimationFrame)
  while (
    document.title === title ||
    document.querySelector('main .waiting, main x-vue-echarts:not(:has(canvas))')
  )
}

/** What is still reachable. A chart that was not disposed of keeps its canvas. */
async function retained(devtools) {
  await devtools.send('HeapProfiler.collectGarbage')
  const objectGroup = 'count'
  const prototype = await devtools.send('Runtime.evaluate', {
    expression: 'HTMLCanvasElement.prototype',
    objectGroup,
  })
  const { objects } = await devtools.send('Runtime.queryObjects', {
    prototypeObjectId: prototype.result.objectId,
    objectGroup,
  })
  await devtools.send('Runtime.releaseObjectGroup', { objectGroup })
  const { nodes, jsEventListeners } = await devtools.send('Memory.getDOMCounters')
  const { usedSize } = await devtools.send('Runtime.getHeapUsage')
  return {
    canvases: Number(/\d+/.exec(objects.description)),
    nodes,
    listeners: jsEventListeners,
    heap: usedSize,
  }
}

test(
  'through an hour of events under a small cap and 200 changes of panel, the page and its worker level off',
  { tag: '@slow' },
  async ({ page }) => {
    test.setTimeout(600_000)
    await openDashboard(page)
    const slice = await runDemo({ scenario: 'steady', events: EVENTS_PER_CHANGE })
    await page.evaluate(
      ([text, maxEvents]) => {
        window.slice = JSON.parse(text)
        // What `startRecording({ maxEvents })` does in an app; the built dashboard does not export it.
        window[Symbol.for('frontcpu.logger')].recorder.configure({ maxEvents })
      },
      [JSON.stringify(slice), CAP],
    )
    const links = page.getByRole('navigation', { name: 'Panels' }).getByRole('link')
    const routes = ['#/instruction/:id', ...(await links.evaluateAll((all) => all.map(({ hash }) => hash)))]
    const laps = Math.ceil(CHANGES / routes.length)
    const devtools = await page.context().newCDPSession(page)
    const hourAgo = Date.now() - HOUR

    const samples = []
    for (let lap = 1, change = 0; lap <= laps; lap++) {
      for (const hash of routes) {
        await page.evaluate(changePanel, [change, hash, hourAgo + (change++ * HOUR) / (laps * routes.length)])
      }
      if (lap === Math.ceil(laps / 2) || lap === laps)
        samples.push({ ...(await retained(devtools)), memory: await memoryOf(page) })
    }

    const { totalEvents, evicted } = await page.evaluate(() => window.frontcpu.logger.getStats())
    expect(totalEvents).toBeLessThanOrEqual(CAP)
    expect(totalEvents + evicted).toBeGreaterThanOrEqual(CHANGES * EVENTS_PER_CHANGE)
    // Anything that one panel left behind on each visit would have added `laps / 2` by now.
    const [halfway, end] = samples
    expect(end.canvases - halfway.canvases).toBeLessThan(laps / 3)
    expect(end.listeners - halfway.listeners).toBeLessThan(laps / 3)
    expect(end.nodes - halfway.nodes).toBeLessThan(200)
    expect(end.heap / halfway.heap).toBeLessThan(1.15)
    expect(end.memory.workers / halfway.memory.workers).toBeLessThan(1.15)

    await page.evaluate(changePanel, [laps * routes.length, '#/conflicts', Date.now()])
    expect((await retained(devtools)).canvases, 'the count sees live charts').toBeGreaterThan(end.canvases)
  },
)
