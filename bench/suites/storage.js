// Recording and storage beside their peers, in Chromium with a profile on disk, from a production build, on
// the steady demo's events with 500 bytes of text in every instruction's payload.
//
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
import { withBuiltPage } from '../harness.js'
import { measureScale } from '../storage/scale.js'

export default (report) =>
  withBuiltPage('bench/pages/storage.html', ({ context, url }) => measureScale(report, context, url))
