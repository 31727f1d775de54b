import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import { type InstructionRef, refOf } from '../shared/instruction-bar'
import { type Cell, isPlainObject } from '../../model/value-text'
import { diffSides } from '../../recording/field-diffs'

const MAX_FIELDS = 40
const MAX_OWNERS = 20

export interface ChangedFields {
  fields: { path: string; before: Cell; after: Cell }[]
  omitted: number
}

/** What an adapter saw change in the app's state while an instruction ran. */
export interface StateChanges {
  own: ChangedFields | null
  /** `own` was given to it because no other could be seen to have made it. */
  inferred: boolean
  /** Made by it or by one of `otherOwners`. */
  uncertain: ChangedFields | null
  otherOwners: InstructionRef[]
  incomplete: boolean
}

export function stateChangesOf(data: RecordingData, row: InstructionRow): StateChanges | null {
  const ending = row.end === null ? undefined : data.payloadOf(row, `instruction.${row.status}`)
  if (!isPlainObject(ending)) return null
  const [own, uncertain] = [changedFields(ending.changes), changedFields(ending.uncertainChanges)]
  const incomplete = ending.changesIncomplete === true
  if (!own && !uncertain && !incomplete) return null
  const otherOwners = possibleOwnersIn(data, ending).filter(({ id }) => id !== row.id)
  return { own, inferred: ending.inferred === true, uncertain, otherOwners, incomplete }
}

/** One that is no longer in the recording keeps its id, and has no type. */
export function possibleOwnersIn(data: RecordingData, payload: unknown): InstructionRef[] {
  const ids = isPlainObject(payload) && Array.isArray(payload.possibleOwners) ? payload.possibleOwners : []
  return ids
    .filter((id) => typeof id === 'string')
    .slice(0, MAX_OWNERS)
    .map((id) => refOf(data.row(id) ?? { id, type: '' }))
}

function changedFields(changes: unknown): ChangedFields | null {
  if (!isPlainObject(changes) || !('before' in changes || 'after' in changes)) return null
  const { fields, total } = diffSides([changes.before, changes.after], MAX_FIELDS)
  if (total === 0) return null
  return {
    fields: fields.map(({ path, cells: [before, after] }) => ({ path, before, after })),
    omitted: total - fields.length,
  }
}
