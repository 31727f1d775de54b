import type { SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'

export function familyOf({ app }: RecordingData, row: InstructionRow): InstructionRow[] {
  const found = new Set([row])
  for (const parent of found) for (const child of app.childrenOf(parent)) found.add(child)
  return [...found]
}

export const requestsUnder = (data: RecordingData, row: InstructionRow): SentRequest[] =>
  familyOf(data, row).flatMap((member) => member.requests.map((request) => ({ request, row: member })))
