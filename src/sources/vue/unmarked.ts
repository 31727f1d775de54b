// Hot code has no marks. It seldom writes watched state, and when it does, the engine's stack gives its line.
import { CallStack } from '../../capture/call-stack'
import { runningCall } from '../../capture/causes/context'
import { type Site, unmarkedSitesOf } from '../../capture/causes/sites'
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
  const source = new CallStack(callee, undefined, DEPTH).read()
  if (!source) return lastCall
  const fits = ({ name, flags }: Site): boolean =>
    key === undefined
      ? (flags & SiteFlag.Mutates) !== 0
      : (flags & SiteFlag.Assigns) !== 0 && (name.endsWith(key) || name.endsWith(']'))
  const distance = ({ source: { file, line } }: Site): number =>
    file === source.file ? Math.abs(line - source.line) : Infinity
  const near = unmarkedSitesOf(source.file).filter((site) => fits(site) && distance(site) <= MAX_DRIFT)
  return near.concat(lastCall ?? []).sort((one, other) => distance(one) - distance(other))[0]
}
