// Finds an app's controls and learns what each does, the most promising first.
import { entryOf, highest } from '../../model/collections'
import type { Random } from '../../model/random'
import { MAX_STEPS } from '../record/journey-recorder'
import type { Control } from './survey'
import { BACK, combined, type Effect, type Move, type Site, Visit } from './visit'

export const MAX_DEPTH = 4
/** Once this many of a family have only done what another did, the rest are taken to do the same. */
const MAX_REPEATS = 2
const MAX_VALUES = 6
const MAX_CHOICES = 3
/** What one try can take: each value typed and submitted, and the way there. */
const MAX_STEPS_OF_A_TRY = 30
/** For a search with nothing listed yet. Most lists match one of these, and some searches want three letters. */
const COMMON_TEXTS = ['a', 'ter', 'e', 'o', 'ing', 'test']
/** Controls with such names usually load data, so they are tried sooner. */
const LOADS_MORE = /\b(?:next|more|older|page|sort|refresh)\b|^[\d›»>]+$|下一|更多/i
/** What a page load costs, in the units of `costOf`, where one step deeper into the app is 1. */
const LOAD_COST = 1.5

/** One thing that a user can do, and what came of it. The page's load is one, with no moves. */
export interface Trial {
  /** What must be done first, from the load on. */
  path: Trial[]
  moves: Move[]
  family: string
  effect: Effect
  /** Done twice in a row, it did something new the second time, as "Next" does. */
  isRepeatable?: boolean
}

interface Lead {
  control: Control
  path: Trial[]
  /** The control's family on its own screen. */
  family: string
  luck: number
}

export const sends = ({ requests }: Effect): boolean => requests.length > 0
export const wasKeptFromWriting = ({ refused }: Effect): boolean =>
  refused.some(({ cause }) => cause === 'write')
const isFelt = (effect: Effect): boolean => sends(effect) || wasKeptFromWriting(effect)

/** Addresses that differ only in an id show the same screen. */
const screenOf = (address: string): string =>
  address.replace(/\?[^#]*/g, '').replace(/\/[^/#]*\d[^/#]*(?=\/|#|$)/g, '/:id')

export class Scout {
  readonly trials: Trial[] = []
  /** The controls that would only have written. */
  readonly leftOut = new Map<string, { control: Control; effect: Effect }>()
  /** Those that were seen, and were not there when their turn came. */
  readonly lost: Control[] = []
  tried = 0
  private leads: Lead[] = []
  private readonly known = new Set<string>()
  /** What each tried control did, by family. */
  private readonly outcomes = new Map<string, string[]>()
  private readonly triesOfControl = new Map<string, number>()
  private isVisitSpoilt = false
  private readonly load: Trial

  constructor(
    private readonly site: Site,
    private readonly random: Random,
    private visit: Visit,
    loaded: Effect,
  ) {
    this.load = { path: [], moves: [], family: 'load', effect: loaded }
    this.trials.push(this.load)
    this.noteLeads([this.load])
  }

  get untried(): Control[] {
    return this.leads.map(({ control }) => control)
  }

  async tryNext(): Promise<void> {
    const [lead] = highest(this.leads, 1, (one) => -this.costOf(one))
    const { control, family } = lead
    const walkedOn = this.visit
    let trials = (await this.reach(lead)) ? await this.use(lead) : []
    if (trials.length === 0 && this.visit === walkedOn) {
      // Something that an earlier try left on the page may have been in the way.
      this.isVisitSpoilt = true
      trials = (await this.reach(lead)) ? await this.use(lead) : []
    }
    if (trials.length === 0) this.lost.push(control)
    else this.tried++
    this.triesOfControl.set(control.id, (this.triesOfControl.get(control.id) ?? 0) + 1)

    const outcomes = entryOf(this.outcomes, family, () => [])
    const effect = trials.at(0)?.effect
    if (!effect) outcomes.push('lost')
    else if (isFelt(effect) || effect.parts.length > 0)
      outcomes.push(
        String([effect.requests, effect.refused.map(({ method }) => method)]) +
          (isFelt(effect) ? '' : effect.parts),
      )
    const isExhausted = this.repeatsIn(family) >= MAX_REPEATS
    this.leads = this.leads.filter((other) => other !== lead && !(isExhausted && other.family === family))
  }

  private repeatsIn(family: string): number {
    const outcomes = this.outcomes.get(family) ?? []
    return outcomes.length - new Set(outcomes).size
  }

  private costOf({ control, path, family, luck }: Lead): number {
    const outcomes = this.outcomes.get(family) ?? []
    const relatives = this.trials.filter((trial) => trial.family === family)
    // A control that sends requests races most often with its neighbour, so that one is next.
    const needsPartner = outcomes.length === 1 && relatives.some(({ effect }) => sends(effect))
    const takesInput = control.kind === 'field' || control.kind === 'select'
    return (
      path.length +
      (needsPartner ? -2 : outcomes.length / 4 + 2 * this.repeatsIn(family)) +
      (takesInput ? -1.5 : control.kind === 'link' ? 0.5 : 0) +
      (LOADS_MORE.test(control.name) ? -1 : 0) +
      2 * (this.triesOfControl.get(control.id) ?? 0) +
      (this.visit.has(control) ? 0 : LOAD_COST) +
      luck
    )
  }

  /** Loading is the dearest thing that it does, so it walks on from where it is whenever it can. */
  private async reach({ control, path, family }: Lead): Promise<boolean> {
    const isThere = (): boolean =>
      this.visit.survey.controls.some((one) => one.id === control.id && this.familyOf(one) === family)
    if (!this.isVisitSpoilt && this.visit.recorder.steps.length + MAX_STEPS_OF_A_TRY <= MAX_STEPS) {
      if (!isThere() && this.visit.hasJustNavigated) await this.visit.make(BACK)
      if (isThere()) return true
    }
    await this.visit.close()
    this.visit = await Visit.begin(this.site)
    this.isVisitSpoilt = false
    await this.visit.load()
    for (const move of path.flatMap(({ moves }) => moves)) await this.visit.make(move)
    return this.visit.has(control)
  }

  private use(lead: Lead): Promise<Trial[]> {
    const { kind } = lead.control
    return kind === 'field' || kind === 'select' ? this.enterValues(lead) : this.press(lead)
  }

  private async press(lead: Lead): Promise<Trial[]> {
    const { control } = lead
    // A form may refuse to be sent while it is empty.
    const fields = this.visit.survey.controls.filter(
      ({ form, isEmpty }) => isEmpty && form && form === control.form && control.kind === 'button',
    )
    const filling = fields
      .slice(0, MAX_VALUES)
      .map((field) => ({ control: field, value: field.values?.[0] ?? 'test' }))
    const trial = await this.attempt(lead, [...filling, { control }])
    if (trial && sends(trial.effect) && control.kind !== 'link') {
      const again = await this.visit.make({ control })
      trial.isRepeatable = again !== undefined && (again.wrote || again.screen !== trial.effect.screen)
    }
    return trial ? [trial] : []
  }

  /** A race shows only between two values that give different screens, so it looks for two such. */
  private async enterValues(lead: Lead): Promise<Trial[]> {
    const { control } = lead
    const trials: Trial[] = []
    const used = new Set<string>()
    let submit: Move[] | undefined
    while (used.size < MAX_VALUES) {
      const words = this.visit.survey.words.filter((word) => word.length > 1)
      const value = (control.values?.slice(0, MAX_CHOICES) ?? [...words.slice(0, 3), ...COMMON_TEXTS]).find(
        (one) => !used.has(one),
      )
      if (value === undefined) break
      used.add(value)
      const trial = await this.attempt(
        lead,
        [{ control, value }, ...(submit ?? [])],
        submit ? [] : this.submitsOf(control),
      )
      if (!trial) break
      trials.push(trial)
      if (isFelt(trial.effect)) submit ??= trial.moves.slice(1)
      const screens = new Set(trials.filter(({ effect }) => sends(effect)).map(({ effect }) => effect.screen))
      const isDeaf = !submit && (value.length > 2 || control.values !== undefined)
      if (
        screens.size > 1 ||
        isDeaf ||
        trial.effect.wrote ||
        (submit && !sends(trial.effect) && screens.size === 0)
      )
        break
    }
    return trials
  }

  /** The ways in which a value that is not sent by itself might be. */
  private submitsOf(control: Control): Move[] {
    const { controls } = this.visit.survey
    const later = controls.slice(controls.findIndex(({ id }) => id === control.id))
    const button = later.find(({ kind, form }) => kind === 'button' && form && form === control.form)
    return [
      ...(control.kind === 'field' ? [{ control, key: 'Enter' }] : []),
      ...(button ? [{ control: button }] : []),
    ]
  }

  /** Makes the moves, and then each of `submits` until one of them sends something. */
  private async attempt(
    { control, path, family }: Lead,
    given: Move[],
    submits: Move[] = [],
  ): Promise<Trial | undefined> {
    const moves = [...given]
    const effects: Effect[] = []
    for (const move of given) {
      const effect = await this.make(move)
      if (!effect) return undefined
      effects.push(effect)
    }
    for (const submit of submits) {
      const effect = effects.some(isFelt) ? undefined : await this.make(submit)
      if (!effect || !(isFelt(effect) || effect.reloaded)) continue
      moves.push(submit)
      effects.push(effect)
    }
    const trial = { path, moves, family, effect: combined(effects) }
    if (wasKeptFromWriting(trial.effect) && !sends(trial.effect)) {
      const pressed =
        moves.findLast(({ key, value }) => key === undefined && value === undefined)?.control ?? control
      this.leftOut.set(pressed.id, { control: pressed, effect: trial.effect })
      // The page now shows a failure that its users would not meet.
      this.isVisitSpoilt ||= effects.some((effect) => wasKeptFromWriting(effect) && effect.parts.length > 0)
    } else {
      this.trials.push(trial)
      this.noteLeads([...path, trial])
    }
    return trial
  }

  /** What the page sends by itself, as a heartbeat, is not the doing of the move that it coincides with. */
  private async make(move: Move): Promise<Effect | undefined> {
    const effect = await this.visit.make(move)
    const atLoad = new Set(this.load.effect.refused.map(({ method, url }) => `${method} ${url}`))
    return (
      effect && {
        ...effect,
        refused: effect.refused.filter(
          ({ method, url }) => method === 'WS' || !atLoad.has(`${method} ${url}`),
        ),
      }
    )
  }

  private familyOf({ kind, family, bornAt = this.visit.survey.address }: Control): string {
    return kind === 'link' ? family : `${screenOf(bornAt)} ${family}`
  }

  private noteLeads(path: Trial[]): void {
    for (const control of this.visit.survey.controls) {
      const family = this.familyOf(control)
      const key = `${family} ${control.href ?? control.id}`
      if (this.known.has(key) || path.length > MAX_DEPTH) continue
      this.known.add(key)
      if (this.repeatsIn(family) < MAX_REPEATS)
        this.leads.push({ control, path, family, luck: this.random() / 5 })
    }
  }
}
