import type { RecordingData } from './recording-data'
import type { InstructionRow } from './row'

const MAX_DEPTH = 8

/** It failed because provoking broke its request, or that of an instruction within it. That is no fault of the app. */
export function isProvokedFailure(data: RecordingData, row: InstructionRow, depth = 0): boolean {
  if (row.status !== 'failed' || depth > MAX_DEPTH || data.app.provoked.size === 0) return false
  const mode = row.requests.at(-1)?.provoked?.settings.mode
  const children = data.app.children.get(row.id) ?? []
  return (
    mode === 'fail' ||
    mode === 'lose-reply' ||
    children.some((child) => isProvokedFailure(data, child, depth + 1))
  )
}

/** The share of these that failed by themselves. Provoked failures are left out altogether. */
export function errorRateOf(data: RecordingData, ended: readonly InstructionRow[]): number | null {
  const counted = ended.filter((row) => !isProvokedFailure(data, row))
  return counted.length > 0
    ? counted.filter(({ status }) => status === 'failed').length / counted.length
    : null
}
