import type { Milliseconds } from '../../model/clock'
import { isSameSite, type RootRow, type SentRequest, type WriteRow } from '../../recording/app-rows'
import { isClearedBySuccess } from '../../recording/busy-flags'
import { isPermission, outlastsFailure, saysBusy } from '../../recording/place-names'
import type { RecordingData } from '../../recording/recording-data'
import { hasFailed, hasSucceeded, isSameTarget, wasCancelled } from '../../recording/request-meaning'
import { MAX_NEIGHBOURS } from '../access'
import type { Fault } from '../fault'
import { remedyForPlace } from '../library'
import type { Rule, Scene } from '../rule'
import { labelOf } from '../traffic'
import { indexAmong, lacksWrites } from '../write-order'

/** For this long, a poll or a message may yet show that clearing the flag was its job. */
const PATIENCE: Milliseconds = 30_000

/** A root set a busy flag, its request failed, and it went idle with the flag still set. */
export const leftPending: Rule = {
  kind: 'left-pending',
  severity: 'error',
  lacks: lacksWrites,
  inspect: (scene) => ({ root: (root) => inspect(scene, root) }),
}

function inspect(scene: Scene, root: RootRow): Fault | undefined {
  const { data } = scene
  if (root.idleAt === null || root.writes.length === 0 || root.senders.length === 0) return undefined
  const failures = lastingFailures(root.requests)
  if (failures.length === 0 || hasNavigated(data, root, failures[0])) return undefined
  const lastWrites = new Map(root.writes.map((write) => [write.place, write]))
  for (const write of lastWrites.values()) {
    const failure = failures.find(
      ({ request }) => write.time < (request.end ?? Infinity) && request.id !== write.afterRequest,
    )
    if (!failure || write.within !== null || write.is('drawn') || !isUnderWay(write, failure)) continue
    if (write.place.unmountedAt <= root.idleAt) continue
    const evidence = evidenceOfFlag(data, write)
    if (!evidence || isOffScreen(data, root, write, failure) || isSuperseded(data, root, write, failure))
      continue
    if (!isOthersToClear(scene, root, write)) return describe(root, write, failure, evidence)
  }
  return undefined
}

/** An abort is the app's own doing, and a retry that succeeded makes a failure good. */
function lastingFailures(requests: SentRequest[]): SentRequest[] {
  return requests.filter(({ request }, index) => {
    if (!hasFailed(request) || wasCancelled(request) || (request.thirdParty && requests.length > 1))
      return false
    const retries = requests.slice(index + 1, index + MAX_NEIGHBOURS)
    return !retries.some((later) => isSameTarget(later.request, request) && hasSucceeded(later.request))
  })
}

/** It was set for this request, and not for an earlier step that went well. */
const isUnderWay = (write: WriteRow, { request }: SentRequest): boolean =>
  write.root?.kind !== 'load' || request.start - write.time < PATIENCE

/** The failure led to another page, as a 401 leads to the login, and the flag is on nobody's screen. */
function hasNavigated({ app }: RecordingData, root: RootRow, { request }: SentRequest): boolean {
  return app.roots
    .slice(root.index + 1, root.index + MAX_NEIGHBOURS)
    .some(
      ({ kind, startedBy, start }) =>
        kind === 'navigation' && startedBy === root.id && start >= (request.end ?? 0),
    )
}

/** A store outlasts its screen. Any other place may have left with its component or its element, unrecorded. */
function isOffScreen(data: RecordingData, root: RootRow, write: WriteRow, { request }: SentRequest): boolean {
  const { source } = write.place
  if (source === 'pinia') return false
  const hasLeft = data.app.roots
    .slice(root.index + 1, root.index + MAX_NEIGHBOURS)
    .some(
      ({ kind, start, startedBy }) =>
        kind === 'navigation' &&
        startedBy !== root.id &&
        start > write.time &&
        start <= (root.idleAt as number),
    )
  if (hasLeft || source !== 'dom') return hasLeft
  // An element within it may have rewritten itself.
  const text = String(data.valuesOf(write).after)
  const mayBeWithin = (other: WriteRow): boolean =>
    other.place.source === 'dom' && (/<\w/.test(text) || String(data.valuesOf(other).before).includes(text))
  return root.writes.some((other) => other.time >= (request.end as number) && mayBeWithin(other))
}

/** A later run of the same code may set the flag again unrecorded, as in a React record whose field stays equal. */
function isSuperseded(
  { app }: RecordingData,
  root: RootRow,
  write: WriteRow,
  { request }: SentRequest,
): boolean {
  const isRerun = ({ request: other }: SentRequest): boolean =>
    other.start > request.start && other.start <= (request.end as number) && isSameSite(other, request)
  return app.roots
    .slice(root.index + 1, root.index + MAX_NEIGHBOURS)
    .some((other) => other.requests.some(isRerun) && !other.writes.some((own) => isSameSite(own, write)))
}

function evidenceOfFlag(data: RecordingData, write: WriteRow): 'success' | 'name' | undefined {
  const { name } = write.place
  const { before, after } = data.valuesOf(write)
  const isNamed = saysBusy(name, before, after)
  const isSwitched = typeof after === 'boolean' && (after ? !outlastsFailure(name) : isPermission(name))
  const mayBeFlag = isNamed || isSwitched || (typeof after === 'string' && /(?:…|\.\.\.)$/.test(after))
  if (mayBeFlag && isClearedBySuccess(write, data)) return 'success'
  return isNamed ? 'name' : undefined
}

/** Another root has taken the flag over, or has cleared it with no help from the user. */
function isOthersToClear({ data, later }: Scene, root: RootRow, write: WriteRow): boolean {
  const { writes } = write.place
  const idleAt = root.idleAt as number
  const index = indexAmong(writes, write)
  const next = writes.at(index + 1)
  if (next) {
    const isUsers = next.root?.kind === 'interaction' || next.root?.kind === 'navigation'
    return next.time <= idleAt || next.skippedBefore > 0 || !isUsers || (next.root?.start ?? 0) <= idleAt
  }
  if (data.seenUntil() - idleAt < PATIENCE) later()
  // Overlapping roots may share a flag, and leave it to the last that ends.
  const sharers = writes.slice(Math.max(0, index - 10), index).map((other) => other.root)
  return sharers.some(
    (other) =>
      other !== root &&
      other?.kind !== 'load' &&
      other?.idleAt === null &&
      other.requests.some(({ request }) => request.end === null),
  )
}

function describe(
  root: RootRow,
  write: WriteRow,
  { request, row }: SentRequest,
  evidence: 'success' | 'name',
): Fault {
  // An element can be hidden or replaced in ways that are not recorded.
  const isUnsure = write.is('causeInferred') || (write.place.source === 'dom' && evidence === 'name')
  return {
    variant: 'leftPending',
    remedy: remedyForPlace(write.place, 'leftPending'),
    severity: isUnsure ? 'warning' : undefined,
    rows: [row],
    actors: [row, root],
    anchor: root.id,
    type: write.place.name,
    place: write.place,
    callSource: write.callSource ?? request.callSource,
    facts: { request: labelOf(request) },
    inferred: isUnsure,
    moments: [
      { row: root, time: write.time, step: 'flagSet' },
      { row, time: request.end as number, step: 'requestFailed' },
      { row: root, time: root.idleAt as number, step: 'flagLeft', fault: true },
    ],
  }
}
