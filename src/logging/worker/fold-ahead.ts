import { startJob } from '../../model/job'
import type { RecordingData } from '../../recording/recording-data'

/** Fewer rows than this are folded unnoticed by the question that first needs them. */
const WORTHWHILE_ROWS = 2_000
/** The delay lets the first figures be answered first. */
const DELAY_MS = 300

const rowsFolded = new WeakMap<RecordingData, number>()

/** Folds the rows' requests in slices while a dashboard is open, so that no screen has to wait for all at once. */
export function foldAhead(data: RecordingData): void {
  const done = Math.min(rowsFolded.get(data) ?? 0, data.rows.length)
  if (data.rows.length - done < WORTHWHILE_ROWS) return void rowsFolded.set(data, done)
  const rows = data.rows.slice(done)
  rowsFolded.set(data, data.rows.length)
  setTimeout(async () => {
    const job = startJob()
    for (const [index, row] of rows.entries()) {
      void row.requests
      if (index % 200 === 0) await job.pause(0)
    }
  }, DELAY_MS)
}
