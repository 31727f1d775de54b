import type { Milliseconds } from '../../model/clock'
import type { InferredUpdate } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { type Cell, isPlainObject } from '../../model/value-text'
import { diffSides, UNKNOWN } from '../../recording/field-diffs'

export interface FieldChange {
  path: string
  before: Cell
  shown: Cell
  after: Cell
}

export interface OptimisticChange {
  outcome: 'rolled-back' | 'kept' | 'pending'
  wrongFor: Milliseconds | null
  /** The value that was shown is known. Without it, `fields` holds what the snapshot did. */
  shownRecorded: boolean
  fields: FieldChange[]
  omittedFields: number
}

export function wrongValueTime({ appliedAt, rolledBackAt }: InstructionRow): Milliseconds | null {
  return appliedAt === null || rolledBackAt === null ? null : Math.max(0, rolledBackAt - appliedAt)
}

const read = (holder: unknown, key: string): unknown =>
  isPlainObject(holder) && Object.hasOwn(holder, key) ? holder[key] : UNKNOWN
const firstKnown = (...values: unknown[]): unknown => {
  const index = values.findIndex((value) => value !== UNKNOWN)
  return index < 0 ? UNKNOWN : values[index]
}
const snapshotOf = (payload: unknown): unknown => read(payload, 'snapshot') ?? UNKNOWN

/** Sources other than the pipeline may give `changes` as the changed fields alone. */
function patched(before: unknown, changes: unknown): unknown {
  if (!isPlainObject(changes) || Object.keys(changes).length === 0 || 'before' in changes) return UNKNOWN
  return isPlainObject(before) ? { ...before, ...changes } : changes
}

/** Gives the changes of an ordinary app's update. If some of its writes were taken back, only those count. */
function diffOfWrites(
  data: RecordingData,
  { changes }: InferredUpdate,
  limit: number,
): ReturnType<typeof diffSides> {
  const undone = changes.filter(({ rollback }) => rollback)
  const fields = (undone.length > 0 ? undone : changes).flatMap(({ write, rollback }) => {
    const [applied, restored] = [data.valuesOf(write), rollback && data.valuesOf(rollback)]
    // The page found these changes before the values were cut, so they are more exact than a new comparison.
    const sides = applied.changes?.map(({ path, before, after }) => {
      const again = restored?.changes?.find((change) => change.path === path)
      return { path, values: [before, after, again ? again.after : UNKNOWN] }
    }) ?? [{ path: '', values: [applied.before, applied.after, restored ? restored.after : UNKNOWN] }]
    return sides.flatMap(({ path, values }) =>
      diffSides(values, limit).fields.map((field) => ({
        ...field,
        path: joined(write.place.name, path, field.path),
      })),
    )
  })
  return { fields: fields.slice(0, limit), total: fields.length }
}

const joined = (...steps: string[]): string =>
  steps.reduce((path, step) => (step === '' || step.startsWith('[') ? path + step : `${path}.${step}`))

export function optimisticChangeOf(
  data: RecordingData,
  row: InstructionRow,
  maxFields = 40,
): OptimisticChange | null {
  const rolledBack = row.rolledBackAt !== null
  if (row.appliedAt === null && !rolledBack) return null
  const update = data.app.updates.get(row)
  const applied = data.payloadOf(row, 'optimistic.applied')
  const ended = data.payloadOf(row, rolledBack ? 'optimistic.rolled_back' : 'instruction.committed')
  const [onApply, onEnd] = [read(applied, 'changes'), read(ended, 'changes')]

  const before = firstKnown(read(onApply, 'before'), snapshotOf(applied), snapshotOf(ended))
  const shown = firstKnown(read(onApply, 'after'), read(onEnd, 'before'), patched(before, onApply))
  const { fields, total } = update
    ? diffOfWrites(data, update, maxFields)
    : diffSides([before, shown, read(onEnd, 'after')], maxFields)
  return {
    outcome: rolledBack ? 'rolled-back' : row.end === null ? 'pending' : 'kept',
    wrongFor: wrongValueTime(row),
    shownRecorded: update !== undefined || shown !== UNKNOWN,
    fields: fields.map(({ path, cells }) => ({ path, before: cells[0], shown: cells[1], after: cells[2] })),
    omittedFields: total - fields.length,
  }
}
