import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import { filterByKind, inTimeOrder } from '../../recording/event-scan'
import { classOfText } from '../../recording/reason-class'
import { isSafeMethod } from '../../recording/request-meaning'
import type { InstructionRow } from '../../recording/row'
import { Picker } from '../../recording/segment/picker'
import { isPush } from '../contents'
import type { Fault, EvidenceStep } from '../fault'
import { type Inspectors, type Rule, type Scene } from '../rule'

const ECHO = new Picker(['correlationId'])
/** How long after a rollback an echo that names only its correlation id is looked for. */
const LATEST_ECHO: Milliseconds = 120_000
const GATEWAY_TIMEOUT = 504

/** It timed out and was rolled back, but an echo or a late response shows that the server applied it. */
export const lateSuccess: Rule = {
  kind: 'late-success',
  severity: 'error',
  lacks({ optimistic, writes, pushes, requests }) {
    if (!optimistic) return writes ? undefined : { missing: 'optimistic' }
    return pushes || requests ? undefined : { missing: 'server' }
  },
  inspect,
}

function inspect({ data, rows, later }: Scene): Inspectors {
  let echoes: Map<InstructionRow | string, EpochMilliseconds> | undefined
  /** An echo is filed under the instruction that it answers; one that does not name it, under its correlation id. */
  function indexEchoes(): Map<InstructionRow | string, EpochMilliseconds> {
    const times = new Map<InstructionRow | string, EpochMilliseconds>()
    const start = rows.reduce((earliest, row) => Math.min(earliest, row.start), Infinity)
    const end =
      rows.reduce((latest, row) => Math.max(latest, row.rolledBackAt ?? latest), start) + LATEST_ECHO
    for (const position of inTimeOrder(data, filterByKind(data, isPush, { start, end })).toReversed()) {
      const owner = data.rowAt(position)
      const event = data.cursorAt(position)
      const isNamed = owner && !owner.partial && owner.origin !== 'sse'
      const cause = isNamed ? owner : event.correlationId || event.text(event.payload(ECHO)[0])
      if (cause) times.set(cause, event.time)
    }
    return times
  }

  return {
    row(row) {
      const { rolledBackAt } = row
      if (rolledBackAt === null || !timedOut(row)) return undefined
      const gaveUpAt = Math.min(rolledBackAt, row.end ?? Infinity)
      const finding = (proof: EvidenceStep, rest: Pick<Fault, 'variant' | 'facts'>): Fault => {
        const moments: EvidenceStep[] = [
          { row, time: row.appliedAt ?? row.start, step: 'applied' },
          { row, time: rolledBackAt, step: 'timedOut' },
          proof,
        ]
        return { rows: [row], resource: row.resources.at(0), moments, ...rest }
      }

      for (const { method, status, end } of row.requests) {
        const isMutation = row.requests.length === 1 || !isSafeMethod(method)
        if (!isMutation || end === null || end < gaveUpAt || !status || status < 200 || status >= 300)
          continue
        const facts = { status, late: { ms: end - gaveUpAt } }
        return finding({ row, time: end, step: 'answered', fault: true }, { variant: 'lateResponse', facts })
      }
      echoes ??= indexEchoes()
      const time = echoes.get(row) ?? echoes.get(row.correlationId)
      if (time === undefined || time < row.start)
        return data.now() - rolledBackAt < LATEST_ECHO ? later() : undefined
      return finding({ row, time, step: 'echoed', fault: true }, { variant: 'lateEcho', facts: {} })
    },
  }
}

/** A refusal, such as a 409, is an answer: what the server pushes after it is somebody else's change. */
function timedOut({ reasonClass, error, rollbackReason, requests }: InstructionRow): boolean {
  if (reasonClass === 'timeout') return true
  if (reasonClass === 'http-5xx') return requests.some(({ status }) => status === GATEWAY_TIMEOUT)
  const isVague = reasonClass === 'network' || reasonClass === 'cancelled' || reasonClass === 'other'
  return isVague && [error, rollbackReason].some((text) => classOfText(text) === 'timeout')
}
