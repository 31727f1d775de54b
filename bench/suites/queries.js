// Questions to the storage suite's 1,000,000 events, beside front-cpu's logger, which keeps them as objects.
//
// - Each time is the median of 21 calls, with the sides taken in turn. Ours includes the round trip to the worker,
//   and neither side caches.
// - Memory is heap, array buffers and external strings after a collection, of the page and its worker, less those
//   of an empty page. Ours is taken after getFindings(), which folds every request into its row.
import { withBuiltPage } from '../harness.js'
import { reportReading } from '../storage/scale.js'

export default (report) =>
  withBuiltPage('bench/pages/storage.html', ({ context, url }) => reportReading(report, context, url))
