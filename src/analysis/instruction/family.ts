import type { SentRequest } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'

export const requestsUnder = (data: RecordingData, row: InstructionRow): SentRequest[] =>
  data.app.familyOf(row).flatMap((member) => member.requests.map((request) => ({ request, row: member })))
