import { context, currentFrames, runningCall } from '../../capture/causes/context'
import { pageState } from '../../capture/causes/page-state'
import { pageWide } from '../../model/page-wide'
import { type Site, siteOf } from '../../capture/causes/sites'
import { withoutGetters } from '../../capture/host-values'
import { log } from '../../capture/page-log'
import { takeAssignment } from '../../capture/writes/assignment'
import { isObject, rawOf } from '../../capture/writes/differences'
import { originNow, type WriteOrigin } from '../../capture/writes/place'
import { countSkipped, hasRoomForLater } from '../../capture/writes/skipped'
import { SiteFlag } from '../../model/sites'
import { floodNow, runningFlood } from './flood'
import { type Holder, holderOf, holders, ITSELF, link, withWholeAncestry } from './holders'
import { handOver } from './replacement'
import { type Trap, unmarkedSite } from './unmarked'

export type Collection = unknown[] | Set<unknown> | Map<unknown, unknown>

export const vueActivity = /* @__PURE__ */ pageWide('vue-activity', () => ({
  /** Renders, getters and watchers' sources in progress, whose reads are not the running chain's. */
  effects: 0,
  /** Above 0 while a library reads on its own account. */
  unseenReads: 0,
  /** Where the write that is under way came in, until its line has been looked for. */
  trap: undefined as Trap | undefined,
  /** The collection that a method is changing, step by step. */
  changing: undefined as object | undefined,
  /** The list that was last emptied, and in which turn. Filling it again replaces it. */
  emptied: undefined as { list: object; turn: number } | undefined,
}))

interface Writer {
  holder: Holder
  site: Site | undefined
  origin: WriteOrigin
}

/** The app's line that is writing, other than by an assignment with a mark. */
function siteOfWrite(): Site | undefined {
  const { trap, effects } = vueActivity()
  const call = siteOf(runningCall())
  const mutating = call && call.flags & SiteFlag.Mutates ? call : undefined
  if (mutating && !(mutating.flags & SiteFlag.InLoop)) return mutating
  // A render sets its children's props, and no line of the app's is running then.
  if (!trap || !pageState().traced || (!call && effects > 0)) return mutating
  const site = unmarkedSite(trap, runningFlood(), mutating)
  // A library's writes count towards a flood too, or each of thousands would take a stack.
  if (!site) floodNow()
  return site
}

/**
 * A write counts if the app's own line makes it, or if it is to a store. All else is a library's own business.
 * In a flood, most are only counted.
 */
function writerOf(target: object, assignment: Site | undefined): Writer | 'counted' | undefined {
  if (!log()) return undefined
  const site = assignment ?? siteOfWrite()
  vueActivity().trap = undefined
  if (
    !site &&
    (pageState().traced ? !holders().get(target)?.owner : vueActivity().effects > 0 && !context().cause)
  )
    return undefined
  const flood = floodNow()
  if (flood && !hasRoomForLater() && isUntouched(holders().get(target))) {
    countSkipped('vue', 'writes')
    return 'counted'
  }
  const holder = withWholeAncestry(holderOf(target))
  const { owner } = holder
  if (owner ? !owner.isWatching : !site) return undefined
  let origin = site && flood?.origins.get(site)
  if (!origin) {
    origin = { ...originNow(site ?? siteOf(currentFrames()[0])), basis: site?.basis }
    if (site) flood?.origins.set(site, origin)
  }
  return { holder, site, origin }
}

/** No recorded place or store depends on it. */
const isUntouched = (holder: Holder | undefined): boolean =>
  !holder?.places && !holder?.touched && !holder?.owner

/** The app's words for the holder, from those for the place: `todo` from `todo.done`. */
function holderWords(site: Site | undefined, isWhole: boolean): string {
  if (!site) return 'state'
  return isWhole || site.flags & SiteFlag.Mutates ? site.name : site.name.replace(/(?:^|\.)[^.[]*$|\[]$/, '')
}

export function noteWrite(target: object, key: unknown, before: unknown, value: unknown): void {
  const { reached } = context()
  const writer = writerOf(
    target,
    takeAssignment(value, typeof key === 'string' && key !== ITSELF ? key : undefined),
  )
  if (!writer) return
  if (writer === 'counted') return runningFlood()?.remember(target, key, { place: undefined, reached })
  const { holder, site, origin } = writer
  const [old, after] = [rawOf(before), rawOf(value)]
  const place = holder.places?.get(key) ?? holder.placeAt(key, holderWords(site, key === ITSELF))
  const readFirst = origin.readFirst ?? place.wasJustRead
  place.write(old, after, origin)
  const { owner } = holder
  owner?.noteWrite(holder, key, () => old, after)
  if (!owner && !origin.cause.muted) runningFlood()?.remember(target, key, { place, reached })
  if (!isObject(after)) return
  const replaced = isObject(old) ? holders().get(old) : undefined
  if (replaced?.parent === holder && replaced.key === key)
    handOver(replaced, old as object, after, { ...origin, readFirst, within: place })
  link(after, target, key)
}

export interface CollectionChange<Result> {
  run(): Result
  assignment?: Site
  /** It leaves nothing of what was there. */
  empties: boolean
}

/** Changes a list, a set or a map in place. That is one write, to the place that holds it. */
export function changeCollection<Result>(
  target: Collection,
  { run, assignment, empties }: CollectionChange<Result>,
): Result {
  const activity = vueActivity()
  const writer = activity.changing === target ? undefined : writerOf(target, assignment)
  if (!writer || writer === 'counted') return run()
  const { holder, site } = writer
  const { turn } = context()
  if (empties) activity.emptied = { list: target, turn }
  const isKept = activity.emptied?.list !== target || activity.emptied.turn !== turn
  const origin: WriteOrigin = { ...writer.origin, basis: isKept ? 'current' : 'own', readFirst: isKept }
  const words = holderWords(site, false)
  const { parent, key } = holder
  const isHeld = parent && holder.name === undefined && !Array.isArray(parent.target)
  const place = isHeld
    ? parent.placeAt(key, key === ITSELF ? words : words.replace(/(?:^|\.)[^.]*$/, ''))
    : holder.placeAt(ITSELF, words)

  let copy: Collection | undefined
  const before = (): Collection =>
    (copy ??= Array.isArray(target)
      ? withoutGetters(target).slice()
      : target instanceof Set
        ? new Set(target)
        : new Map(target))
  const isAdmitted = place.admits(origin)
  if (isAdmitted) before()
  holder.owner?.noteWrite(holder, ITSELF, before, target)
  const outer = activity.changing
  activity.changing = target
  try {
    return run()
  } finally {
    activity.changing = outer
    if (!isAdmitted) place.skip(undefined, target, origin)
    else place.record(copy, target, origin)
    if (isAdmitted && Array.isArray(target)) handOver(holder, target, target, { ...origin, within: place })
  }
}

export function noteRead(target: object, key: unknown): void {
  const { cause, wake } = context()
  // A read matters only to a write that follows a reply.
  if (!(cause ?? wake?.cause)?.reply) return
  const { effects, unseenReads } = vueActivity()
  if (effects === 0 && unseenReads === 0) holders().get(target)?.places?.get(key)?.noteRead()
}
