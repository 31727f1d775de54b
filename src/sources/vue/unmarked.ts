// Hot code has no marks. It seldom writes watched state, and when it does, the engine's stack gives its line.
import { CallStack } from '../../capture/call-stack'
import { runningCall } from '../../capture/causes/context'
import { type Site, siteOf, unmarkedSitesOf } from '../../capture/causes/sites'
import type { CallSource } from '../../model/events'
import { SiteFlag } from '../../model/sites'
import type { Flood } from './flood'

/** The function of ours that a write called first, and the key that it was for. A method has none. */
export interface Trap {
  callee: (...all: never) => unknown
  key?: string
}

/** One frame of Vue's lies between the two where a component writes through `this`. */
const DEPTH = 2
/** A later plugin may have added a few lines to the module. */
const MAX_DRIFT = 5
const MAX_STACKS_IN_FLOOD = 50

/** `lastCall` is a call that changes its object, and may still be running. */
export function unmarkedSite(
  trap: Trap,
  flood: Flood | undefined,
  lastCall: Site | undefined,
): Site | undefined {
  if (!flood) return siteOnStack(trap, lastCall)
  const { lines } = flood
  const [ofLoop, ofKey] = [`${runningCall()}`, `${runningCall()}.${trap.key}`]
  if (lines.has(ofKey)) return lines.get(ofKey)
  // So many keys are a list's indexes or a table's ids, which one line writes.
  if (lines.size > MAX_STACKS_IN_FLOOD && lines.has(ofLoop)) return lines.get(ofLoop)
  const site = siteOnStack(trap, lastCall)
  lines.set(ofKey, site).set(ofLoop, site ?? lines.get(ofLoop))
  return site
}

function siteOnStack({ callee, key }: Trap, lastCall: Site | undefined): Site | undefined {
  const frame = appFrameBelow(callee)
  if (!frame) return lastCall
  const fits = ({ name, flags }: Site): boolean =>
    key === undefined
      ? (flags & SiteFlag.Mutates) !== 0
      : (flags & SiteFlag.Assigns) !== 0 && (name.endsWith(key) || name.endsWith(']'))
  const near = unmarkedSitesOf(frame.file).filter((site) => fits(site) && distance(site, frame) <= MAX_DRIFT)
  const callId = runningCall()
  const call = siteOf(callId)?.source
  // The lines of a bundle or of an inline script say nothing, so the running call stands in for the frame.
  const isLost = frame.file.endsWith('.html') || (near.length === 0 && frame.file !== call?.file)
  const [sites, place] =
    isLost && callId && call ? [unmarkedSitesOf(callId).filter(fits), call] : [near, frame]
  return sites.concat(lastCall ?? []).sort((one, other) => distance(one, place) - distance(other, place))[0]
}

function distance({ source }: Site, { file, line }: CallSource): number {
  return source.file === file ? Math.abs(source.line - line) : Infinity
}

function appFrameBelow(callee: Trap['callee']): CallSource | undefined {
  try {
    return new CallStack(callee, undefined, DEPTH).read()
  } catch {
    // The app's own way of writing stacks threw.
    return undefined
  }
}
