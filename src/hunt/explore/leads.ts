// The controls that have been seen and not tried, and which of them is the most promising.
import { entryOf, highest } from '../../model/collections'
import type { Random } from '../../model/random'
import { switchesLanguage } from './languages'
import type { Control } from './survey'
import { type Effect, familyOf, isFelt, type Move, sends, type Visit } from './visit'

const MAX_DEPTH = 4
/** Once this many of a family have only done what another did, the rest are taken to do the same. */
const MAX_REPEATS = 2
/** Controls with such names usually load data, so they are tried sooner. */
const SEARCHES = /search|filter|find|query|搜索/i
const LOADS_MORE = /\b(?:next|more|older|page|sort|refresh)\b|^[\d›»>]+$|下一|更多/i
/** In the units of `costOf`, where one step deeper into the app is 1. */
const LOAD_COST = 2
const BACK_COST = 0.3

/** One thing that a user can do, and what came of it. The page's load is one, with no moves. */
export interface Attempt {
  /** What must be done first, from the load on. */
  path: Attempt[]
  moves: Move[]
  family: string
  effect: Effect
  /** Done twice in a row, it did something new the second time, as "Next" does. */
  isRepeatable?: boolean
}

export interface Lead {
  control: Control
  path: Attempt[]
  /** The control's family on its own screen. */
  family: string
  luck: number
}

const keyOf = (control: Control): string => `${familyOf(control)} ${control.href ?? control.id}`

/** How likely it is to load data, by its kind and its name. */
function promiseOf({ kind, name, navigates }: Control): number {
  if (kind === 'field') return SEARCHES.test(name) ? 2.5 : 0.5
  if (kind === 'select') return 1.5
  if (LOADS_MORE.test(name)) return 1
  return navigates ? 0.75 : 0
}

export class Leads {
  open: Lead[] = []
  private readonly known = new Set<string>()
  /** What each tried control did, by family. */
  private readonly outcomes = new Map<string, string[]>()
  private readonly sendingFamilies = new Set<string>()
  private readonly triesOfControl = new Map<string, number>()

  constructor(private readonly random: Random) {}

  /** Those of the controls that are new are taken to have appeared through `path`. */
  add(controls: Control[], path: Attempt[]): void {
    if (path.length > MAX_DEPTH) return
    for (const control of controls) {
      const family = familyOf(control)
      const isNew = !this.known.has(keyOf(control)) && this.repeatsIn(family) < MAX_REPEATS
      if (isNew && !switchesLanguage(control))
        this.open.push({ control, path, family, luck: this.random() / 5 })
      this.known.add(keyOf(control))
    }
  }

  passOver(controls: Control[]): void {
    for (const control of controls) this.known.add(keyOf(control))
  }

  best(visit: Visit): Lead {
    return highest(this.open, 1, (lead) => -this.costOf(lead, visit))[0]
  }

  /** With no attempts, its control could not be used. */
  close(lead: Lead, attempts: Attempt[]): void {
    const { control, family } = lead
    this.triesOfControl.set(control.id, (this.triesOfControl.get(control.id) ?? 0) + 1)
    if (attempts.some(({ effect }) => sends(effect))) this.sendingFamilies.add(family)
    const outcomes = entryOf(this.outcomes, family, () => [])
    const effect = attempts.at(0)?.effect
    if (!effect) outcomes.push('lost')
    else if (isFelt(effect))
      outcomes.push(String([effect.requests, effect.refused.map(({ method }) => method)]))
    else if (effect.parts.length > 0) outcomes.push(String(effect.parts))
    const isExhausted = this.repeatsIn(family) >= MAX_REPEATS
    this.open = this.open.filter((other) => other !== lead && !(isExhausted && other.family === family))
  }

  private repeatsIn(family: string): number {
    const outcomes = this.outcomes.get(family) ?? []
    return outcomes.length - new Set(outcomes).size
  }

  private costOf({ control, path, family, luck }: Lead, visit: Visit): number {
    const tried = this.outcomes.get(family)?.length ?? 0
    const isSending = this.sendingFamilies.has(family)
    // A control that sends requests races most often with its neighbour, so that one is next.
    const needsPartner = tried === 1 && isSending
    // Tabs, filters, rows and page numbers come in families, where a theme switch or a profile menu stands alone.
    const hasRelatives = this.open.some((other) => other.family === family && other.control !== control)
    const distance = visit.distanceTo(control)
    return (
      path.length +
      (needsPartner ? -2 : tried / 4 + 2 * this.repeatsIn(family)) +
      (isSending ? 0 : tried) +
      (hasRelatives ? -0.5 : 0) -
      promiseOf(control) +
      2 * (this.triesOfControl.get(control.id) ?? 0) +
      (distance === undefined ? LOAD_COST : distance * BACK_COST) +
      luck
    )
  }
}
