// To reset a field that is blank already changes nothing, though a late reply that fills it then undoes the reset.
import { currentFrames, lastSite } from '../causes/context'
import { pageState } from '../causes/page-state'
import { siteOf } from '../causes/sites'
import { isBlank, memberOf } from './differences'
import type { WriteOrigin } from './place'

/** It is the user's own act, and an earlier root is still waiting. */
export function overtakesOtherWork({ cause: { root, reply } }: WriteOrigin): boolean {
  const { waitingRoots } = pageState()
  if (reply || waitingRoots.size <= Number(waitingRoots.has(root))) return false
  return root.kind === 'navigation' || (root.kind === 'interaction' && !root.isRapid)
}

/** The fields of a record that an update resets: those that its code names, or else those that it may have meant. */
export function resetsOf(
  old: object,
  fresh: object,
  origin: WriteOrigin,
): { keys: string[]; origin: WriteOrigin } {
  const keys = Object.keys(fresh)
  const isKept = (key: string): boolean => Object.is(memberOf(old, key), memberOf(fresh, key))
  const blank = keys.filter((key) => isBlank(memberOf(fresh, key)))
  const named = [lastSite(), ...currentFrames()]
    .map((id) => siteOf(id)?.blanks?.split(' '))
    .find((blanks) => blanks?.every((key) => blank.includes(key)))
  // Other records may have fields of the same names, so only one that was replaced is sure to be the one meant.
  if (named && old !== fresh)
    return { keys: named, origin: { ...origin, basis: 'own', traits: { action: origin.traits?.action } } }
  const onlyEmpties = old !== fresh && keys.every((key) => isKept(key) || blank.includes(key))
  return {
    keys: named ?? (onlyEmpties ? blank.filter(isKept) : []),
    origin: { ...origin, basis: undefined, traits: { ...origin.traits, presumed: true } },
  }
}
