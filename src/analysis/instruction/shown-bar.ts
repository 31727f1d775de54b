import type { InstructionKind } from '../../model/app-events'
import type { EpochMilliseconds } from '../../model/clock'
import type { RecordingData } from '../../recording/recording-data'
import type { RequestRow } from '../../recording/request-row'
import type { InstructionRow } from '../../recording/row'
import { barOf, type InstructionBar } from '../shared/instruction-bar'

const LONGEST_NAME = 200

export type OrdinaryKind = Exclude<InstructionKind, 'dispatch'>

export interface ShownBar extends InstructionBar {
  kind: OrdinaryKind | null
  name: string
}

/** Null for an instruction of a pipeline, and where the recording does not tell. */
export const ordinaryKindOf = ({ kind }: InstructionRow): OrdinaryKind | null =>
  kind === 'dispatch' ? null : kind

/** Undoes the percent signs, behind which a filter in a query string cannot be read. Control characters keep theirs. */
export function readable(address: string): string {
  try {
    return decodeURIComponent(address).replace(/\p{C}/gu, encodeURIComponent)
  } catch {
    return address
  }
}

/** Adds what a request's type leaves out: the ids and the query string. A GraphQL or tRPC operation keeps its name. */
export function nameOfRequest({ method, url }: RequestRow, type: string | null): string {
  if (url === null || (type !== null && !type.startsWith(`${method} `))) return type ?? ''
  const isOwnSite = type === null || type.startsWith(`${method} /`)
  const address = url.replace(isOwnSite ? /^[a-z][\w+.-]*:\/\/[^/?#]*/i : /^[a-z][\w+.-]*:\/\//i, '')
  return `${method ?? ''} ${readable(address) || '/'}`.trim().slice(0, LONGEST_NAME)
}

export function nameOfRow(row: InstructionRow): string {
  const request = row.kind === 'request' ? row.requests.at(0) : undefined
  return (request ? nameOfRequest(request, row.type) : row.type) || row.id
}

export function shownBarOf(data: RecordingData, row: InstructionRow, end: EpochMilliseconds): ShownBar {
  const kind = ordinaryKindOf(row)
  return { ...barOf(data, row, end), ...(kind && { bounds: null }), kind, name: nameOfRow(row) }
}
