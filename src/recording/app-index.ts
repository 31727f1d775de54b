import type { EpochMilliseconds } from '../model/clock'
import { detached } from './segment/detached'
import {
  type LongFrame,
  type InferredUpdate,
  type PlaceRow,
  type ProvokeChange,
  RootRow,
  type SentRequest,
  type SkippedCounts,
  type SourceStatus,
  type WriteRow,
} from './app-rows'
import type { Position } from './event-table'
import type { ProvokeRow, RequestRow } from './request-row'
import { type InstructionRow, NONE } from './row'
import { LOOK_BACK } from './short-lists'

const MAX_FAMILY = 5_000

const requestsById = new WeakMap<readonly RequestRow[], Map<string | null, RequestRow>>()

/** Who caused what in an ordinary app, and what was written. Empty for a recording of a pipeline or a HAR. */
export class AppIndex {
  /** Roots, writes and frames are kept in order of arrival. */
  roots: RootRow[] = []
  writes: WriteRow[] = []
  /** Changes on screen, which are recorded only while work overlaps. */
  shown: WriteRow[] = []
  frames: LongFrame[] = []
  readonly places = new Map<string, PlaceRow>()
  readonly sources = new Map<string, SourceStatus>()
  readonly skipped = new Map<string, SkippedCounts>()
  provoking: ProvokeChange[] = []
  /** The `hunt.proved` events. */
  proofs: { time: EpochMilliseconds; position: Position }[] = []
  readonly provoked = new Map<string, ProvokeRow>()
  readonly holders = new Map<string, InstructionRow>()
  readonly children = new Map<string, readonly InstructionRow[]>()
  readonly updates = new Map<InstructionRow, InferredUpdate>()
  readonly updateOfWrite = new Map<WriteRow, InferredUpdate>()
  /** Roots whose optimistic updates must be worked out again. */
  readonly touched = new Set<RootRow>()

  private readonly rootsById = new Map<string, RootRow>()

  root(id: string | null | undefined): RootRow | undefined {
    return typeof id === 'string' ? this.rootsById.get(id) : undefined
  }

  /** The request that an `afterRequest` names. */
  request(id: string | null | undefined): SentRequest | undefined {
    const row = typeof id === 'string' ? this.holders.get(id) : undefined
    const request = row && findRequest(row.requests, id as string)
    return request && { request, row }
  }

  childrenOf(row: InstructionRow): readonly InstructionRow[] {
    return this.children.get(row.id) ?? NONE
  }

  /** An instruction and what it started, parents first. Of very many children, the latest are given. */
  familyOf(row: InstructionRow): InstructionRow[] {
    const family = new Set([row])
    for (const member of family) {
      for (const child of this.childrenOf(member).slice(-MAX_FAMILY)) family.add(child)
      if (family.size > MAX_FAMILY) break
    }
    return [...family]
  }

  meetRoot(id: string, time: EpochMilliseconds, position: Position): RootRow {
    let root = this.rootsById.get(id)
    if (!root) {
      root = new RootRow(detached(id), this.roots.length, time)
      this.roots.push(root)
      this.rootsById.set(root.id, root)
    }
    root.lastPosition = position
    if (root.mayChangeServer) this.touched.add(root)
    return root
  }

  /** Gives the earlier events that those from `position` on depend on, which eviction must keep. */
  neededFrom(position: Position): Set<Position> {
    const roots = this.roots.filter((root) => root.lastPosition >= position)
    const inForce = this.provoking.findLast((change) => change.position < position) ?? []
    return new Set([roots, inForce, [...this.sources.values()]].flat().map((one) => one.position))
  }

  /** Follows an eviction. `moved` gives each event's new position, or −1. */
  move(moved: Int32Array): void {
    const follow = (item: { position: Position }): boolean =>
      (item.position = moved[item.position] ?? -1) >= 0
    const hasEvents = (row: InstructionRow): boolean => row.lastEvent >= 0
    const isKept = ({ position }: WriteRow): boolean => position >= 0
    this.writes = this.writes.filter(follow)
    this.shown = this.shown.filter(follow)
    this.frames = this.frames.filter(follow)
    this.provoking = this.provoking.filter(follow)
    this.proofs = this.proofs.filter(follow)
    this.sources.forEach(follow)
    keepOnly(this.places, (place) => (place.writes = place.writes.filter(isKept)).length > 0)
    keepOnly(this.updateOfWrite, (_, write) => isKept(write))
    keepOnly(this.updates, (update, row) => {
      update.changes = update.changes.filter(
        ({ write, rollback }) => isKept(write) && isKept(rollback ?? write),
      )
      return hasEvents(row) && update.changes.length > 0
    })
    keepOnly(this.holders, hasEvents)
    keepOnly(this.provoked, (_, id) => this.holders.has(id))
    keepOnly(this.children, (rows) => rows.some(hasEvents))
    for (const [id, rows] of this.children) this.children.set(id, rows.filter(hasEvents))
    keepOnly(this.rootsById, (root) => {
      root.instructions = root.instructions.filter(hasEvents)
      root.senders = root.senders.filter(hasEvents)
      root.writes = root.writes.filter(isKept)
      root.shown = root.shown.filter(isKept)
      root.writesExamined = Math.min(root.writesExamined, root.writes.length)
      root.lastPosition = moved[root.lastPosition] ?? -1
      return (
        follow(root) ||
        root.instructions.length + root.senders.length + root.writes.length + root.shown.length > 0
      )
    })
    this.roots = [...this.rootsById.values()]
    this.roots.forEach((root, index) => (root.index = index))
  }
}

function keepOnly<Key, Value>(map: Map<Key, Value>, keeps: (value: Value, key: Key) => boolean): void {
  for (const [key, value] of map) if (!keeps(value, key)) map.delete(key)
}

function findRequest(requests: readonly RequestRow[], id: string): RequestRow | undefined {
  if (requests.length < LOOK_BACK) return requests.findLast((request) => request.id === id)
  let byId = requestsById.get(requests)
  if (!byId) requestsById.set(requests, (byId = new Map(requests.map((request) => [request.id, request]))))
  return byId.get(id)
}
