// A journey is loaded at least four times, and a load costs as much as many steps. So one journey carries out
// as many plans as it can, each from where the last one left the page.
import type { Journey } from '../journey'
import type { Attempt } from './leads'
import { approachOf, type Plan } from './plans'
import { combined, type Effect, sends, type Site, Visit } from './visit'

/** No further plan is begun after this many steps, since each proof replays all that came before its own. */
const MAX_STEPS = 10
/** Than the opening plan. */
const MAX_RANKS_WORSE = 2

export class Tour {
  /** Those that were carried out, and the first in any case, since no other start would suit it better. */
  readonly plans: Plan[] = []
  /** Each step that is to be changed, with the steps that its plan takes from the load on. */
  readonly scopes = new Map<number, number[]>()
  journey: Journey | undefined
  /** The last plan's second control is not there after its first, so no user could do the two in a row. */
  isImpossible = false
  /** The steps in which each attempt was last made. */
  private readonly stepsOf = new Map<Attempt, number[]>()
  private last: { attempt: Attempt; effect: Effect } | undefined

  private constructor(private readonly visit: Visit) {}

  /** `others` gives the plans that are left beside those given, the most promising first. */
  static async record(site: Site, opening: Plan, others: (done: Plan[]) => Plan[]): Promise<Tour> {
    const visit = await Visit.begin(site)
    const tour = new Tour(visit)
    try {
      const loaded = await visit.load()
      if (opening.first.moves.length === 0) {
        tour.last = { attempt: opening.first, effect: loaded }
        tour.stepsOf.set(opening.first, [0])
      }
      tour.plans.push(opening)
      await tour.carryOut(opening, approachOf(opening))
      const suits = ({ ways, rank }: Plan): boolean =>
        String(ways) === String(opening.ways) && rank <= opening.rank + MAX_RANKS_WORSE
      while (tour.scopes.size > 0 && visit.recorder.steps.length < MAX_STEPS)
        if (!(await tour.goOn(others(tour.plans).filter(suits)))) break
      if (tour.scopes.size > 0) tour.journey = await visit.recorder.finish()
      return tour
    } finally {
      await visit.close()
    }
  }

  /** Carries out the best of the plans that can be reached from here. */
  private async goOn(plans: Plan[]): Promise<boolean> {
    for (const plan of plans) {
      const way = this.wayTo(plan)
      if (!way) continue
      const { control } = (way.at(0) ?? plan.first).moves[0]
      if (this.visit.distanceTo(control) !== 0) this.last = undefined
      const wasCarriedOut = (await this.visit.returnTo(control)) && (await this.carryOut(plan, way))
      if (wasCarriedOut) this.plans.push(plan)
      return wasCarriedOut
    }
    return false
  }

  /** What is left of its approach, if the page shows or has shown any part of that. */
  private wayTo(plan: Plan): Attempt[] | undefined {
    const attempts = [...approachOf(plan), plan.first]
    const start = attempts.findLastIndex(
      ({ moves }) => moves.length > 0 && this.visit.distanceTo(moves[0].control) !== undefined,
    )
    return start < 0 || plan.first.moves.length === 0 ? undefined : attempts.slice(start, -1)
  }

  private async carryOut(plan: Plan, way: Attempt[]): Promise<boolean> {
    const { first, second } = plan
    const { visit } = this
    for (const attempt of way) await this.make(attempt)
    const effect = this.last?.attempt === first ? this.last.effect : await this.make(first)
    if (!effect) return false
    const own = this.stepsOf.get(first) ?? []
    const { length } = visit.recorder.steps
    if (second && !visit.has(second.moves[0].control)) await visit.returnTo(second.moves[0].control)
    this.isImpossible = second !== undefined && !visit.has(second.moves[0].control)
    const following = second && (await this.make(second))
    if (second && !following) return false
    // An earlier plan may have filled a cache or emptied a list. This one then waits for a fresh start.
    const isTelling = sends(effect) && (effect.wrote || effect.screen !== following?.screen)
    if (!isTelling && plan !== this.plans[0]) return false

    const approach = approachOf(plan).flatMap((attempt) => this.stepsOf.get(attempt) ?? [])
    const scope = [0, ...approach, ...own, ...this.stepsSince(length)].sort((a, b) => a - b)
    for (const step of own) this.scopes.set(step, scope)
    return true
  }

  private async make(attempt: Attempt): Promise<Effect | undefined> {
    const { length } = this.visit.recorder.steps
    const effects: Effect[] = []
    for (const move of attempt.moves) {
      const effect = await this.visit.make(move)
      if (!effect) return undefined
      effects.push(effect)
    }
    if (effects.length === 0) return undefined
    this.stepsOf.set(attempt, this.stepsSince(length))
    this.last = { attempt, effect: combined(effects) }
    return this.last.effect
  }

  private stepsSince(start: number): number[] {
    return [...this.visit.recorder.steps.keys()].slice(start)
  }
}
