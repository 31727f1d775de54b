import type { SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'

/** An instruction, its children, theirs, and so on. */
export function familyOf({ app }: RecordingData, row: InstructionRow): InstructionRow[] {
  const found = new Set([row])
  for (const parent of found) for (const child of app.childrenOf(parent)) found.add(child)
  return [...found]
}

/** Its own requests, and those of what it started. */
export const requestsUnder = (data: RecordingData, row: InstructionRow): SentRequest[] =>
  familyOf(data, row).flatMap((member) => member.requests.map((request) => ({ request, row: member })))
