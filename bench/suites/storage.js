// Storing and reopening 1,000,000 events beside Dexie, in Chromium with a profile on disk, from a production
// build. The events are the steady demo's, with 500 bytes of text in every instruction's payload.
//
// - Dexie gets a row per event with three indexes, in bulkAdds of 1,000, on 20,000 events; its reading is scaled
//   to a million. Ours is timed from the first event given to the collector until the last is stored.
// - Disk is the origin's usage, by navigator.storage.estimate().
// - Reopening runs from starting the worker in a reloaded page to the answer of getStats().
// - Each figure is the median of three rounds, with the sides taken in turn.
import { withBuiltPage } from '../harness.js'
import { reportStoring } from '../storage/scale.js'

export default (report) =>
  withBuiltPage('bench/pages/storage.html', ({ context, url }) => reportStoring(report, context, url))
