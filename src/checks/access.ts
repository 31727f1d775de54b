import type { EpochMilliseconds } from '../model/clock'
import type { Position } from '../recording/event-table'
import type { RecordingData } from '../recording/recording-data'
import { isSafeMethod } from '../recording/request-meaning'
import type { RequestRow } from '../recording/request-row'
import type { EndedRow, InstructionRow } from '../recording/row'
import { entryOf } from '../model/collections'

/** How many neighbours in time are compared with one instruction. It keeps a pile-up from being quadratic. */
export const MAX_NEIGHBOURS = 200

/** Lists by resource. The resources of two pipelines are separate, whatever their names. */
export class ByResource<Item> {
  private readonly pipelines = new Map<number, Map<string, Item[]>>()

  add({ pipeline }: InstructionRow, resource: string, item: Item): void {
    const lists = entryOf(this.pipelines, pipeline, () => new Map())
    entryOf(lists, resource, () => []).push(item)
  }

  get({ pipeline }: InstructionRow, resource: string): Item[] | undefined {
    return this.pipelines.get(pipeline)?.get(resource)
  }

  sort(compare: (a: Item, b: Item) => number): void {
    for (const lists of this.pipelines.values()) for (const list of lists.values()) list.sort(compare)
  }
}

export const byAge = (a: InstructionRow, b: InstructionRow): number => a.start - b.start || a.index - b.index

/** Its result reached the app's state and stayed. */
export function hasLanded(row: InstructionRow): row is EndedRow {
  return !row.partial && row.status === 'committed' && row.rolledBackAt === null
}

export const holdsForReading = (row: InstructionRow, resource: string): boolean =>
  row.locks?.some(({ id, mode }) => id === resource && mode === 'read') ?? false

/** Whether it only read the resource, going by its lock or because all that it did was to fetch. */
export function onlyReads(row: InstructionRow, resource: string): boolean {
  if (row.appliedAt !== null) return false
  const { requests } = row
  return (
    holdsForReading(row, resource) ||
    (requests.length > 0 && requests.every(({ method }) => isSafeMethod(method)))
  )
}

export function acquiredAt(row: InstructionRow): EpochMilliseconds | null {
  return row.issuedAt ?? row.executingAt ?? row.appliedAt ?? row.requests.at(0)?.start ?? null
}

/** A pipeline sent it, and tells no cause. Its instructions have checks of their own. */
export function isOrderedByPipeline({ locks, resources }: InstructionRow, { rootId }: RequestRow): boolean {
  return rootId === null && (locks !== null || resources.length > 0)
}

/** It is one request or message from a HAR, and no more is known of it. */
export function isHarEntry({ kind, requests, endings, applications }: InstructionRow): boolean {
  if (requests.length !== 1) return kind === 'message'
  return (
    endings <= 1 && applications === 0 && (requests[0].attempts.at(0)?.source ?? 'imported') === 'imported'
  )
}

export function positionsOfType(data: RecordingData, row: InstructionRow, ...types: string[]): Position[] {
  return data.positionsOf(row).filter((position) => types.includes(data.table.eventType(position)))
}

/** A key of a payload, which from a file may be anything. */
export function keyOf(payload: unknown, key: string): unknown {
  return typeof payload === 'object' && payload !== null ? Reflect.get(payload, key) : undefined
}
