import type { EpochMilliseconds } from '../../model/clock'
import type { Position } from '../../recording/event-table'
import type { RecordingData } from '../../recording/recording-data'
import { Picker } from '../../recording/segment/picker'

const LONGEST_GIST = 160
const GIST = new Picker([
  'phase',
  'edge',
  'waitingFor',
  'method',
  'url',
  'status',
  'type',
  'metric',
  'error',
  'reason',
  'conflictingResources',
  'place',
  'trigger',
  'target',
])

export interface EventLine {
  time: EpochMilliseconds
  eventType: string
  stage: string
  /** The few payload fields that tell it from others of its type, as they were recorded. */
  gist: string
}

export function eventLineAt(data: RecordingData, position: Position): EventLine {
  const event = data.cursorAt(position)
  const words = event
    .payload(GIST)
    .flat()
    .filter((word) => (typeof word === 'string' && word !== 'SINGLE') || typeof word === 'number')
  const gist = [...new Set(words)].join(' ').slice(0, LONGEST_GIST)
  return { time: event.time, eventType: event.type, stage: event.stage, gist }
}
