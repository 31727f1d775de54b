// Recording and storage beside their peers, in Chromium with a profile on disk, from a production build, on
// the steady demo's events with 500 bytes of text in every instruction's payload.
//
// - Main-thread costs are the thread's CPU time (DevTools' ThreadTime), as medians of rounds taken in turn.
//   "Live" runs the demo on the real clock with the collector on and off, so it includes building the events,
//   tracing the phases and finding call sources. "No recording" has the collector off, and does only what
//   any recorder with call sources and 50 ms batches must.
// - "Paced" and "hot loop" give the same prepared events to the collector, as the pipeline does, and to the
//   OpenTelemetry web SDK (a span per instruction, stage and phase; batch processor; OTLP exporter to loopback),
//   flush included, less the cost of a loop that records nothing.
// - Dexie gets a row per event with three indexes, in bulkAdds of 1,000, on 20,000 events; its reading is scaled
//   to a million. Ours is timed from the first event given to the collector until the last is stored. Disk is
//   the origin's usage, by navigator.storage.estimate().
// - Reopening runs from starting the worker in a reloaded page to the answer of getStats().
// - Memory is heap, array buffers and external strings after a collection, of the page and its worker, less
//   those of an empty page. Ours is the larger of the page that wrote the events and the page that reopened them.
//   Network events are folded into rows only when a question reads them, so it is taken again after getFindings().
// - Storing and reopening are medians of three rounds, and queries of 21 calls, with the sides taken in turn.
//   Our queries include the round trip to the worker; neither side caches.
// - Reading every event is one call. The page's wait is the longest gap between ticks of a 4 ms timer.
//
// FRONTCPU_BENCH_PART=capture or =scale runs one half.
import { withBuiltPage } from '../harness.js'
import { measureCapture } from '../storage/capture.js'
import { measureScale } from '../storage/scale.js'
import { inFreshTab } from '../storage/tabs.js'

export default (report) =>
  withBuiltPage('bench/pages/storage.html', async ({ context, url }) => {
    const part = process.env.FRONTCPU_BENCH_PART
    if (part !== 'scale') await inFreshTab(context, url, ({ page }) => measureCapture(report, page))
    if (part !== 'capture') await measureScale(report, context, url)
  })
