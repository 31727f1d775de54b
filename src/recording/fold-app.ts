import {
  BASES,
  type FrameScript,
  PROVOKE_MODES,
  type ProvokeSettings,
  ROOT_KINDS,
  UNHOOKED_REASONS,
} from '../model/app-events'
import { detached } from './segment/detached'
import { Picker } from './segment/picker'
import type { AppIndex } from './app-index'
import { PlaceRow, type RootRow, type SkippedCounts, WRITE_FLAGS, WriteRow } from './app-rows'
import { asCallSource, asNumber, asOneOf, type EventCursor } from './event-cursor'
import { type InstructionRow, NONE } from './row'
import { appended, inserted } from './short-lists'

/** Unlike the folds of a row, these run exactly once for each event, in order of arrival. */
export type AppFold = (app: AppIndex, event: EventCursor, row: InstructionRow | null) => void

const MAX_SCRIPTS = 10
const SHARES = ['whole', 'part', 'none'] as const

const ROOT = new Picker(['rootId', 'rootKind', 'target', 'trigger', 'startedBy', 'every'])
const TIMED = new Picker(['rootId', 'inputDelay', 'handlerTime', 'toPaint', 'scripts'])
const IDLE = new Picker(['rootId', 'lingers'])
const THREW = new Picker(['rootId', 'afterRequest', 'error'])
const FRAME = new Picker(['duration', 'scripts'])
const LINKS = new Picker(['rootId', 'parentId', 'requestId', 'method'])
const WRITE = new Picker([
  ...['placeId', 'place', 'source', 'rootId', 'afterRequest', 'fromReply', 'within', 'skippedBefore'],
  ...['component', 'basis', 'action'],
  ...WRITE_FLAGS,
])
const FIRST_FLAG = WRITE.keys.length - WRITE_FLAGS.length
const SOURCE = new Picker(['source', 'what', 'count', 'hooked', 'version', 'reason'])
const PROVOKE = new Picker(['settings', 'requestId', 'delay', 'mode', 'match', 'seed'])

function rootOf(app: AppIndex, id: unknown, { time, position }: EventCursor): RootRow | null {
  return typeof id === 'string' && id !== '' ? app.meetRoot(id, time, position) : null
}

function activeRootOf(app: AppIndex, id: unknown, event: EventCursor): RootRow | null {
  const root = rootOf(app, id, event)
  if (!root) return null
  root.lastActive = Math.max(root.lastActive, event.time)
  if (root.kind === null) root.start = Math.min(root.start, event.time)
  return root
}

const rootStarted: AppFold = (app, event) => {
  const [id, kind, target, trigger, startedBy, every] = event.payload(ROOT)
  const root = rootOf(app, id, event)
  if (!root || root.kind !== null) return
  root.kind = asOneOf(ROOT_KINDS, kind) ?? 'other'
  root.start = event.time
  root.position = event.position
  root.target = event.text(target) ?? ''
  root.trigger = event.text(trigger)
  root.startedBy = event.text(startedBy)
  root.every = asNumber(every)
  root.callSource = event.callSource
}

const rootIdle: AppFold = (app, event) => {
  const [id, lingers] = event.payload(IDLE)
  const root = rootOf(app, id, event)
  if (!root) return
  root.idleTimes = inserted(root.idleTimes, event.time, (time) => time)
  root.lingers = lingers === true
}

const rootThrew: AppFold = (app, event) => {
  const [id, request, error] = event.payload(THREW)
  const [root, afterRequest] = [rootOf(app, id, event), event.text(request)]
  if (!root || root.uncaught.at(-1)?.afterRequest === afterRequest) return
  root.uncaught = appended(root.uncaught, { time: event.time, afterRequest, error: event.text(error) ?? '' })
}

const rootTimed: AppFold = (app, event) => {
  const [id, inputDelay, handlerTime, given, scripts] = event.payload(TIMED)
  const root = rootOf(app, id, event)
  const toPaint = asNumber(given)
  // One gesture is several events, and the slowest is what the user felt.
  if (!root || toPaint === null || toPaint < (root.timing?.toPaint ?? 0)) return
  root.timing = {
    inputDelay: asNumber(inputDelay) ?? 0,
    handlerTime: asNumber(handlerTime) ?? 0,
    toPaint,
    scripts: scriptsOf(scripts, event),
  }
}

function scriptsOf(value: unknown, event: EventCursor): readonly FrameScript[] {
  if (!Array.isArray(value)) return NONE
  return value.slice(0, MAX_SCRIPTS).map((script: unknown) => {
    const { invoker, functionName, source, offset, duration } = Object(script) as Record<string, unknown>
    return {
      invoker: event.text(invoker) ?? '',
      functionName: event.text(functionName) ?? undefined,
      source: asCallSource(source, event) ?? undefined,
      offset: asNumber(offset) ?? 0,
      duration: asNumber(duration) ?? 0,
    }
  })
}

const frameLong: AppFold = (app, event) => {
  const [given, scripts] = event.payload(FRAME)
  const duration = asNumber(given)
  if (duration === null) return
  app.frames.push({
    start: event.time,
    duration,
    scripts: scriptsOf(scripts, event),
    position: event.position,
  })
}

const stateWrite: AppFold = (app, event, row) => {
  const fields = event.payload(WRITE)
  const [placeId, name, source, rootId, afterRequest, fromReply, within, skippedBefore] = fields
  const [component, basis, action] = fields.slice(FIRST_FLAG - 3)
  if (typeof placeId !== 'string') return
  let place = app.places.get(placeId)
  if (!place) {
    const holder = event.text(component) ?? componentOfFile(event.text(source), event.callSource?.file)
    place = new PlaceRow(detached(placeId), event.text(name) ?? '', event.text(source) ?? '', holder)
    app.places.set(place.id, place)
  }
  const root = activeRootOf(app, rootId, event)
  const write = new WriteRow(event.time, event.position, place, root, row)
  write.afterRequest = event.text(afterRequest)
  write.fromReply = asOneOf(SHARES, fromReply)
  write.basis = asOneOf(BASES, basis)
  write.action = event.text(action)
  write.within = event.text(within)
  write.skippedBefore = asNumber(skippedBefore) ?? 0
  for (let bit = 0; bit < WRITE_FLAGS.length; bit++)
    if (fields[FIRST_FLAG + bit] === true) write.flags |= 1 << bit
  write.callSource = event.callSource
  const isShown = place.source === 'screen' || write.is('presumed')
  app[isShown ? 'shown' : 'writes'].push(write)
  place.writes = inserted(place.writes, write, timeOf)
  if (root && isShown) root.shown = inserted(root.shown, write, timeOf)
  else if (root) root.writes = inserted(root.writes, write, timeOf)
  if (write.skippedBefore > 0) {
    place.skipped += write.skippedBefore
    countSkipped(app, place.source, 'writes', write.skippedBefore)
  }
}

/** A single-file component's state is named after its file. A store's belongs to no component. */
const componentOfFile = (source: string | null, file = ''): string | null =>
  ((source === 'vue' || source === 'svelte') && /([^/]+)\.(?:vue|svelte)$/.exec(file)?.[1]) || null

const timeOf = ({ time }: WriteRow): number => time

function countSkipped(app: AppIndex, source: string, what: keyof SkippedCounts, count: number): void {
  const counts = app.skipped.get(source) ?? { writes: 0, actions: 0, messages: 0 }
  counts[what] += count
  app.skipped.set(source, counts)
}

const stateUnmounted: AppFold = (app, event) => {
  const place = app.places.get(event.text(event.payload(WRITE)[0]) ?? '')
  if (place) place.unmountedAt = event.time
}

const sourceSkipped: AppFold = (app, event) => {
  const [source, what, count] = event.payload(SOURCE)
  countSkipped(
    app,
    event.text(source) ?? '',
    what === 'messages' || what === 'actions' ? what : 'writes',
    asNumber(count) ?? 0,
  )
}

const sourceStatus: AppFold = (app, event) => {
  const [name, , , hooked, version, reason] = event.payload(SOURCE)
  const { time, position } = event
  const source = event.text(name)
  if (source === null || time < (app.sources.get(source)?.time ?? -Infinity)) return
  const details = { version: event.text(version), reason: asOneOf(UNHOOKED_REASONS, reason) }
  app.sources.set(source, { source, hooked: hooked === true, ...details, time, position })
}

function settingsOf(given: unknown, event: EventCursor): ProvokeSettings | null {
  const { mode, match, seed } = Object(given) as Record<string, unknown>
  const known = asOneOf(PROVOKE_MODES, mode)
  return (
    known && {
      mode: known,
      ...(typeof match === 'string' && { match: event.text(match) as string }),
      ...(typeof seed === 'number' && { seed }),
    }
  )
}

const provokeChanged: AppFold = (app, event) => {
  const { time, position } = event
  app.provoking.push({ time, position, settings: settingsOf(event.payload(PROVOKE)[0], event) })
}

const provokeApplied: AppFold = (app, event) => {
  const [, requestId, given, mode, match, seed] = event.payload(PROVOKE)
  const settings = settingsOf({ mode, match, seed }, event)
  if (typeof requestId !== 'string' || !settings) return
  const known = app.provoked.get(requestId)
  const delay = asNumber(given) ?? known?.delay ?? null
  const start = Math.min(known?.start ?? Infinity, event.time - (asNumber(given) ?? 0))
  app.provoked.set(detached(requestId), { settings, start, delay })
  app.holders.get(requestId)?.outdateRequests()
}

const instructionCreated: AppFold = (app, event, row) => {
  const [rootId, parentId] = event.payload(LINKS)
  if (!row) return
  const root = activeRootOf(app, rootId, event)
  if (root && root.instructions.at(-1) !== row) root.instructions = appended(root.instructions, row)
  if (typeof parentId !== 'string' || parentId === row.id) return
  app.children.set(detached(parentId), appended(app.children.get(parentId) ?? NONE, row))
}

const requestSent: AppFold = (app, event, row) => {
  const [rootId, , requestId, method] = event.payload(LINKS)
  const root = row && activeRootOf(app, rootId, event)
  if (!root) return
  if (method !== 'GET') app.touched.add(Object.assign(root, { mayChangeServer: true }))
  if (root.senders.at(-1) !== row) root.senders = appended(root.senders, row)
  if (typeof requestId === 'string') app.holders.set(requestId === row.id ? row.id : detached(requestId), row)
}

export const APP_FOLDS = new Map<string, AppFold>([
  ['root.started', rootStarted],
  ['root.idle', rootIdle],
  ['root.timed', rootTimed],
  ['root.threw', rootThrew],
  ['frame.long', frameLong],
  ['state.write', stateWrite],
  ['state.unmounted', stateUnmounted],
  ['source.skipped', sourceSkipped],
  ['source.status', sourceStatus],
  ['provoke.changed', provokeChanged],
  ['provoke.applied', provokeApplied],
  ['hunt.proved', (app, { time, position }) => void app.proofs.push({ time, position })],
  ['instruction.created', instructionCreated],
  ['network.request_sent', requestSent],
])
