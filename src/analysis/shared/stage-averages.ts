import { TIMED_STAGES } from '../../model/events'
import { hasLatency, type InstructionRow, stageBoundaries, type StageTimes } from '../../recording/row'

export function averageStages(rows: readonly InstructionRow[]): StageTimes | null {
  const sums = new Float64Array(TIMED_STAGES.length)
  let count = 0
  for (const row of rows) {
    const at = hasLatency(row) && stageBoundaries(row)
    if (!at) continue
    count++
    for (let stage = 0; stage < sums.length; stage++) sums[stage] += at[stage + 1] - at[stage]
  }
  const [IF, SCH, EX, RES, WB] = sums.map((sum) => sum / count)
  return count > 0 ? { IF, SCH, EX, RES, WB } : null
}
