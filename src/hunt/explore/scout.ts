// Tries an app's controls one by one, and learns what each does.
import type { Random } from '../../model/random'
import { MAX_STEPS } from '../record/journey-recorder'
import { type Attempt, type Lead, Leads } from './leads'
import type { Control } from './survey'
import {
  combined,
  type Effect,
  isFelt,
  type Move,
  sends,
  type Site,
  Visit,
  wasKeptFromWriting,
} from './visit'

const MAX_VALUES = 6
const MAX_CHOICES = 3
/** What one try can take: each value typed and submitted, and the way there. */
const MAX_STEPS_OF_A_TRY = 30
/** For a search with nothing listed yet. Most lists match one of these, and some searches want three letters. */
const COMMON_TEXTS = ['a', 'ter', 'e', 'o', 'ing', 'test']

/** A record's name in a path, as in `/users/ada`, looks like no id. It shows by leading to the same markup. */
function isSameButForRecord(one: Effect, other: Effect): boolean {
  const [ours, theirs] = [one, other].map(({ requests }) => requests.map((type) => type.split('/')))
  const differsInOneSegment = (type: string[], index: number): boolean =>
    type.length === theirs[index].length &&
    type[0] === theirs[index][0] &&
    type.filter((segment, at) => segment !== theirs[index][at]).length <= 1
  const isAlike = one.layout === other.layout && ours.length === theirs.length
  return isAlike && sends(one) && ours.every(differsInOneSegment)
}

export class Scout {
  readonly attempts: Attempt[] = []
  /** The controls that would only have written. */
  readonly leftOut = new Map<string, { control: Control; effect: Effect }>()
  /** Those that were seen, and were not there when their turn came. */
  readonly lost: Control[] = []
  tried = 0
  private readonly leads: Leads
  private readonly load: Attempt

  constructor(
    private readonly site: Site,
    random: Random,
    private visit: Visit,
    loaded: Effect,
  ) {
    this.load = { path: [], moves: [], family: 'load', effect: loaded }
    this.attempts.push(this.load)
    this.leads = new Leads(random)
    this.leads.add(visit.survey.controls, [this.load])
  }

  get untried(): Control[] {
    return this.leads.open.map(({ control }) => control)
  }

  async tryNext(): Promise<void> {
    const lead = this.leads.best(this.visit)
    const { control } = lead
    let attempts = (await this.walkTo(control)) ? await this.use(lead) : []
    // Something that an earlier try left on the page may have been in the way.
    if (attempts.length === 0 && (await this.loadFor(lead))) attempts = await this.use(lead)
    if (attempts.length === 0) this.lost.push(control)
    else this.tried++
    this.leads.close(lead, attempts)
  }

  /** Loading is the dearest thing that it does, so it walks on from where it is whenever it can. */
  private async walkTo(control: Control): Promise<boolean> {
    const { visit } = this
    if (visit.recorder.steps.length + MAX_STEPS_OF_A_TRY > MAX_STEPS) return false
    if (visit.distanceTo(control) === undefined) await visit.dismiss()
    return visit.returnTo(control)
  }

  private async loadFor({ control, path }: Lead): Promise<boolean> {
    await this.visit.close()
    this.visit = await Visit.begin(this.site, { isScouting: true })
    await this.visit.load()
    for (const move of path.flatMap(({ moves }) => moves)) await this.visit.make(move)
    return this.visit.has(control)
  }

  private use(lead: Lead): Promise<Attempt[]> {
    const { kind } = lead.control
    return kind === 'field' || kind === 'select' ? this.enterValues(lead) : this.press(lead)
  }

  private async press(lead: Lead): Promise<Attempt[]> {
    const { control } = lead
    // A form may refuse to be sent while it is empty.
    const fields = this.visit.survey.controls.filter(
      ({ form, isEmpty }) => isEmpty && form && form === control.form && control.kind === 'button',
    )
    const filling = fields
      .slice(0, MAX_VALUES)
      .map((field) => ({ control: field, value: field.values?.[0] ?? 'test' }))
    const attempt = await this.tryMoves(lead, [...filling, { control }])
    if (attempt && sends(attempt.effect) && control.kind !== 'link') {
      const again = await this.visit.make({ control })
      attempt.isRepeatable = again !== undefined && (again.wrote || again.screen !== attempt.effect.screen)
    }
    return attempt ? [attempt] : []
  }

  /** A race shows only between two values that give different screens, so it looks for two such. */
  private async enterValues(lead: Lead): Promise<Attempt[]> {
    const { control } = lead
    const attempts: Attempt[] = []
    const words = this.visit.survey.words.filter((word) => word.length > 1).slice(0, MAX_CHOICES)
    const values = control.values?.slice(0, MAX_CHOICES) ?? [...new Set([...words, ...COMMON_TEXTS])]
    let submit: Move[] | undefined
    for (const value of values.slice(0, MAX_VALUES)) {
      const attempt = await this.tryMoves(
        lead,
        [{ control, value }, ...(submit ?? [])],
        submit ? [] : this.submitsOf(control),
      )
      if (!attempt) break
      attempts.push(attempt)
      if (isFelt(attempt.effect)) submit ??= attempt.moves.slice(1)
      const screens = new Set(
        attempts.filter(({ effect }) => sends(effect)).map(({ effect }) => effect.screen),
      )
      const isDeaf = !submit && (value.length > 2 || control.values !== undefined)
      if (
        screens.size > 1 ||
        isDeaf ||
        attempt.effect.wrote ||
        (submit && !sends(attempt.effect) && screens.size === 0)
      )
        break
    }
    return attempts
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
  private async tryMoves(
    { control, path, family }: Lead,
    given: Move[],
    submits: Move[] = [],
  ): Promise<Attempt | undefined> {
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
    const effect = combined(effects)
    const isItem = !control.navigates && !effect.wrote && effect.leftScreen
    const twin = this.attempts.find(
      (one) => one.family === family && isItem && isSameButForRecord(one.effect, effect),
    )
    const attempt = {
      path,
      moves,
      family,
      effect: { ...effect, requests: (twin?.effect ?? effect).requests },
    }
    if (wasKeptFromWriting(attempt.effect) && !sends(attempt.effect)) {
      const pressed =
        moves.findLast(({ key, value }) => key === undefined && value === undefined)?.control ?? control
      this.leftOut.set(pressed.id, { control: pressed, effect: attempt.effect })
      // What has appeared belongs to a failure that the app's users would not meet.
      this.leads.passOver(this.visit.survey.controls)
    } else {
      this.attempts.push(attempt)
      if (twin) this.leads.passOver(this.visit.survey.controls)
      else this.leads.add(this.visit.survey.controls, [...path, attempt])
    }
    return attempt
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
}
