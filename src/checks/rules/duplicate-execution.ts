import type { CPUEvent } from '../../model/events'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { keyOf, positionsOfType } from '../access'
import type { Fault, EvidenceStep, StepName, Variant } from '../fault'
import type { Rule } from '../rule'

const ENDINGS = ['instruction.committed', 'instruction.failed', 'instruction.cancelled']
const FRONT_CPU_ID = /^instr-\d+-\d+/
const MAX_REPEATS_SHOWN = 3

/** One instruction ran or ended more than once. */
export const duplicateExecution: Rule = {
  kind: 'duplicate-execution',
  severity: 'error',
  lacks: ({ networkLog }) => (networkLog ? { missing: 'lifecycle' } : undefined),
  inspect: ({ data }) => ({
    row: (row) =>
      row.endings > 1 || row.applications > 1 || row.executions > 1 ? confirm(data, row) : undefined,
  }),
}

function confirm(data: RecordingData, row: InstructionRow): Fault | undefined {
  /** An event that is in a file twice happened once. */
  const distinct = (...types: string[]): CPUEvent[] => {
    const events = positionsOfType(data, row, ...types).map((position) => data.event(position))
    const key = ({ eventId, eventType, timestamp }: CPUEvent): string =>
      `${timestamp} ${eventType} ${eventId}`
    return [...new Map(events.map((event) => [key(event), event])).values()]
  }
  const endings = distinct(...ENDINGS)
  const applications = distinct('optimistic.applied')
  // A source may announce each retry as executing again.
  const executions = distinct('instruction.executing').slice(row.retryCount ?? 0)
  const runs = Math.max(applications.length, executions.length)
  if (runs < 2 && endings.length < 2) return undefined

  const creations = distinct('instruction.created').length
  // Each ending of `front-cpu` closes a run of its own, but for the cancellation of a run that has not begun.
  const frontCpuRuns = endings.filter(({ payload }) => keyOf(payload, 'timestamps') !== undefined).length
  const [variant, times]: [Variant, number] =
    creations > 1
      ? ['sharedId', creations]
      : Math.max(runs, frontCpuRuns) < 2
        ? ['endedTwice', endings.length]
        : [FRONT_CPU_ID.test(row.id) ? 'ranTwiceInFrontCpu' : 'ranTwice', Math.max(runs, frontCpuRuns)]

  const steps = (events: CPUEvent[], first: StepName | undefined, again: StepName): EvidenceStep[] =>
    events.slice(0, MAX_REPEATS_SHOWN).flatMap(({ timestamp: time }, index): EvidenceStep[] => {
      if (index > 0) return [{ row, time, step: again, fault: true }]
      return first ? [{ row, time, step: first }] : []
    })
  return {
    variant,
    rows: [row],
    resource: row.resources.at(0),
    facts: { times },
    moments: [
      { row, time: row.start, step: 'started' },
      ...steps(executions, undefined, 'ranAgain'),
      ...steps(applications, 'applied', 'appliedAgain'),
      ...steps(endings, 'ended', 'endedAgain'),
    ],
  }
}
