import type { EpochMilliseconds } from '../../model/clock'
import type { TraceEvent } from '../../model/trace-event'
import { Field, type StoredKind, TEMPLATE_KEYS, type TemplateValue } from './format'
import { nanosecondsSince } from './kind'
import { areSame } from './value-encoder'

export interface Choice {
  type: string
  stage: string
  status: string
  /** These flags name the fields that the event has, whether or not its kind stores them. */
  fields: number
  tags: readonly string[] | null
  template: Template | null
  text: string
  number: number
  generation: number
}

interface Template {
  keys: string[]
  values: TemplateValue[]
  clockOrigin: EpochMilliseconds | null
}

// A kind pays only if it recurs, so there are limits on those that a stream of ever new values could make.
const MAX_TAG_LISTS = 32
const MAX_TEMPLATES = 1_024
const MAX_PER_SLOT = 48
const MAX_CLOCKS = 8
const MAX_KINDS = 2_048
const MAX_ITEMS = 24
const MAX_TEXT = 200
/** After this many events, limits that were reached start afresh. */
const RENEWAL = 100_000
const ALWAYS_BLANK = ['requestId', 'sequence', 'connectionGeneration', 'waitNs', 'error', 'decodedSize']

/** Finds the kind that holds the most of an event: its tags and, for a network phase, most of its payload. */
export class KindChooser {
  /** The first `blankCount` of these fill the blanks of the last choice's template. */
  readonly blanks: unknown[] = []
  blankCount = 0

  private readonly choices = new Map<string | number, Choice[]>()
  private tagLists: (readonly string[])[] = []
  private clockOrigins: EpochMilliseconds[] = []
  private kindCount = 0
  private templateCount = 0
  private eventsLeft = RENEWAL

  choose(
    type: string,
    stage: string,
    status: string,
    fields: number,
    metadata: unknown,
    payload: unknown,
    time: EpochMilliseconds,
  ): Choice {
    if (--this.eventsLeft < 0 || this.kindCount >= MAX_KINDS) this.renew()
    const tags = this.tagsOf(metadata)
    const phase = type === 'network.phase' && isPhase(payload) ? payload : null
    const templated = phase && this.find(slotOf(phase), type, stage, status, fields, tags, phase, time)
    if (templated) return templated
    return this.find(type, type, stage, status, fields, tags, null, time) as Choice
  }

  private find(
    slot: string | number,
    type: string,
    stage: string,
    status: string,
    fields: number,
    tags: Choice['tags'],
    phase: TraceEvent | null,
    time: EpochMilliseconds,
  ): Choice | null {
    const known = this.choices.get(slot)
    for (let index = (known?.length ?? 0) - 1; known && index >= 0; index--) {
      const choice = known[index]
      if (choice.tags !== tags || choice.fields !== fields) continue
      if (choice.stage !== stage || choice.status !== status) continue
      if (phase && !this.fits(choice.template as Template, phase, time)) continue
      // A template that fits moves one place toward where the search begins, so that common ones are found first.
      if (index < known.length - 1) {
        known[index] = known[index + 1]
        known[index + 1] = choice
      }
      return choice
    }
    const template = phase && (known?.length ?? 0) < MAX_PER_SLOT ? this.templateOf(phase, time) : null
    if (phase && !(template && this.fits(template, phase, time))) return null
    return this.learn(slot, {
      type,
      stage,
      status,
      fields,
      tags,
      template,
      text: '',
      number: 0,
      generation: -1,
    })
  }

  private learn(slot: string | number, choice: Choice): Choice {
    const { type, stage, status, fields, tags, template } = choice
    const stored: StoredKind = [type, stage, status, tags ? fields & ~Field.Metadata : fields]
    if (tags || template) stored[4] = tags
    if (template) {
      stored[5] = [template.values, template.keys.slice(TEMPLATE_KEYS.length), template.clockOrigin]
      this.templateCount++
    }
    choice.text = JSON.stringify(stored)
    this.kindCount++
    this.choices.set(slot, [...(this.choices.get(slot) ?? []), choice])
    return choice
  }

  private tagsOf(metadata: unknown): readonly string[] | null {
    if (typeof metadata !== 'object' || metadata === null) return null
    const { tags } = metadata as { tags?: unknown }
    if (!Array.isArray(tags)) return null
    for (const key in metadata) if (key !== 'tags') return null
    for (const known of this.tagLists) if (areSame(known, tags)) return known
    if (this.tagLists.length >= MAX_TAG_LISTS || tags.length > MAX_ITEMS || !tags.every(isShortText))
      return null
    this.tagLists.push(tags)
    return tags
  }

  private fits({ keys, values, clockOrigin }: Template, phase: TraceEvent, time: EpochMilliseconds): boolean {
    let index = 0
    this.blankCount = 0
    for (const key in phase) {
      const value = phase[key as keyof TraceEvent]
      if (key !== keys[index]) return false
      const shared = values[index++]
      if (shared === null) {
        if (typeof value === 'object') return false
        this.blanks[this.blankCount++] = value
      } else if (clockOrigin !== null && key === 'monotonicNs') {
        if (value !== nanosecondsSince(clockOrigin, time)) return false
      } else if (value !== shared) return false
    }
    return index === keys.length
  }

  private templateOf(phase: TraceEvent, time: EpochMilliseconds): Template | null {
    if (this.templateCount >= MAX_TEMPLATES) return null
    const keys = Object.keys(phase)
    if (TEMPLATE_KEYS.some((key, index) => key !== keys[index])) return null
    if (keys.length > MAX_ITEMS || !keys.every(isShortText)) return null
    const clockOrigin = this.clockOriginOf(phase.monotonicNs, time)
    const values = keys.map((key) => {
      const value: unknown = phase[key as keyof TraceEvent]
      if (key === 'monotonicNs') return clockOrigin === null ? null : 0
      const recurs = typeof value === 'boolean' || Number.isInteger(value) || isShortText(value)
      return recurs && !ALWAYS_BLANK.includes(key) ? (value as string | number | boolean) : null
    })
    return { keys: keys.length === TEMPLATE_KEYS.length ? TEMPLATE_KEYS : keys, values, clockOrigin }
  }

  /** An origin from which the event's time gives exactly its nanoseconds. */
  private clockOriginOf(nanoseconds: unknown, time: EpochMilliseconds): EpochMilliseconds | null {
    if (typeof nanoseconds !== 'number' || !Number.isFinite(nanoseconds)) return null
    const origin = time - nanoseconds / 1e6
    if (nanosecondsSince(origin, time) !== nanoseconds) return null
    if (this.clockOrigins.includes(origin)) return origin
    if (this.clockOrigins.length >= MAX_CLOCKS) return null
    this.clockOrigins.push(origin)
    return origin
  }

  private renew(): void {
    this.choices.clear()
    this.tagLists = []
    this.clockOrigins = []
    this.kindCount = this.templateCount = 0
    this.eventsLeft = RENEWAL
  }
}

function isShortText(value: unknown): value is string {
  return typeof value === 'string' && value.length <= MAX_TEXT
}

/** This rough test is enough, since a template checks every key. */
function isPhase(payload: unknown): payload is TraceEvent {
  return (payload as Partial<TraceEvent> | null | undefined)?.schemaVersion !== undefined
}

/** Spreads the templates over short lists. */
function slotOf({ spanId, edge }: TraceEvent): number {
  return (typeof spanId === 'number' ? spanId << 2 : 0) | (edge === 'START' ? 1 : edge === 'END' ? 2 : 0)
}
