import type { RootKind } from '../../model/app-events'
import type { CallSource } from '../../model/call-source'
import type { EpochMilliseconds } from '../../model/clock'
import type { RootRow, SentRequest, WriteRow } from '../../recording/app-rows'
import type { RecordingData } from '../../recording/recording-data'
import type { InstructionRow } from '../../recording/row'
import type { TimeRange } from '../../recording/scope'
import { nameOfRequest, type OrdinaryKind, ordinaryKindOf } from '../instruction/shown-bar'
import { holdOf, requestEnd } from '../network/request-time'
import type { Reach } from '../shared/instants'
import { type InstructionRef, refOf } from '../shared/instruction-bar'
import { firstIndex } from '../../model/collections'
import { type Cell, previewOf } from '../../model/value-text'

const MAX_CHANGES = 6
const LONGEST_TARGET = 120

export interface RootRef {
  id: string
  kind: RootKind | null
  target: string
  trigger: string | null
  start: EpochMilliseconds
}

export const rootRefOf = ({ id, kind, target, trigger, start }: RootRow): RootRef => ({
  id,
  kind,
  target: target.slice(0, LONGEST_TARGET),
  trigger,
  start,
})

export function causeOf({ app }: RecordingData, { rootId }: InstructionRow): RootRef | null {
  const root = app.root(rootId)
  return root ? rootRefOf(root) : null
}

export interface RequestLine extends TimeRange {
  /** This is the id of the instruction that holds the request. */
  id: string
  name: string
  status: number | null
  failed: boolean
  open: boolean
  held: TimeRange | null
  source: CallSource | null
}

/** Null while it is out. A request's own instruction lasts until the body has been read. */
export const endOfRequest = ({ request, row }: SentRequest): EpochMilliseconds | null =>
  row.kind === 'request' ? row.end : requestEnd(row, request)

export function requestLineOf({ request, row }: SentRequest, reach: Reach): RequestLine {
  const isOwn = row.kind === 'request'
  const ended = endOfRequest({ request, row })
  const end = ended ?? reach(row)
  const { status } = request
  return {
    id: row.id,
    name: nameOfRequest(request, isOwn ? row.type : request.type) || row.type,
    start: request.start,
    end,
    status,
    failed: row.status !== 'cancelled' && (request.error !== null || (status ?? 0) >= 400),
    open: ended === null,
    held: holdOf(request, end),
    source: request.callSource,
  }
}

export interface WriteLine {
  /** Its place among the writes of its place. */
  number: number
  time: EpochMilliseconds
  placeId: string
  place: string
  before: string
  after: string
  unchanged: boolean
  changes: { path: string; before: Cell; after: Cell }[]
  source: CallSource | null
  root: RootRef | null
  instruction: (InstructionRef & { kind: OrdinaryKind | null }) | null
  reply: { id: string; name: string } | null
  inferred: boolean
  skippedBefore: number
}

export function writeLineOf(data: RecordingData, write: WriteRow): WriteLine {
  const { before, after, changes } = data.valuesOf(write)
  const { time, place, root, instruction } = write
  const reply = data.app.request(write.afterRequest)
  const side = (value: unknown): Cell => (value === undefined ? null : previewOf(value))
  return {
    number: place.writes.indexOf(
      write,
      firstIndex(place.writes, (other) => other.time >= time),
    ),
    time,
    placeId: place.id,
    place: place.name,
    before: previewOf(before),
    after: previewOf(after),
    unchanged: write.is('unchanged'),
    changes: (changes ?? [])
      .slice(0, MAX_CHANGES)
      .map((change) => ({ path: change.path, before: side(change.before), after: side(change.after) })),
    source: write.callSource,
    root: root && rootRefOf(root),
    instruction: instruction && { ...refOf(instruction), kind: ordinaryKindOf(instruction) },
    reply: reply ? { id: reply.row.id, name: requestLineOf(reply, () => time).name } : null,
    inferred: write.is('causeInferred') || write.is('presumed'),
    skippedBefore: write.skippedBefore,
  }
}
