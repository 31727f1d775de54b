import { Cache } from '../../model/cache'
import type { EpochMilliseconds } from '../../model/clock'
import { detached } from './detached'
import { Field, type StoredKind, type StoredTemplate, TEMPLATE_KEYS, type TemplateValue } from './format'
import type { Picker } from './picker'
import type { ValueReader } from './value-reader'

const MAX_PARSED = 4_096

export class Kind {
  readonly type: string
  readonly stage: string
  readonly status: string
  readonly fields: number
  readonly tags: readonly string[] | null
  readonly template: Template | null

  constructor(readonly text: string) {
    const [type, stage, status, fields, tags, template] = JSON.parse(text) as StoredKind
    this.type = type
    this.stage = stage
    this.status = status
    this.fields = fields
    this.tags = tags ?? null
    this.template = template ? new Template(template) : null
  }
}

const parsed = new Cache<string, Kind>(MAX_PARSED)

/** Segments share their kinds, and with them whatever is worked out for each. */
export function kindOf(text: string): Kind {
  let kind = parsed.get(text)
  if (!kind) {
    kind = new Kind(detached(text))
    parsed.set(kind.text, kind)
  }
  return kind
}

/** How many values in a body these flags stand for. */
export function valueCount(fields: number): number {
  let count = 0
  for (fields &= ~Field.Latency; fields > 0; fields &= fields - 1) count++
  return count
}

export function nanosecondsSince(origin: EpochMilliseconds, time: EpochMilliseconds): number {
  return Math.round((time - origin) * 1e6)
}

/** Makes payloads from a kind's values and each event's own. The reader must stand at the latter. */
class Template {
  private readonly values: Record<string, TemplateValue>
  private readonly blanks: string[]
  private readonly clockOrigin: EpochMilliseconds | null
  private readonly plans: ({ shared: unknown[]; slots: number[]; timeSlot: number } | undefined)[] = []

  constructor([values, furtherKeys, clockOrigin]: StoredTemplate) {
    const keys = [...TEMPLATE_KEYS, ...furtherKeys]
    this.values = Object.fromEntries(keys.map((key, index) => [key, values[index]]))
    this.blanks = keys.filter((_, index) => values[index] === null)
    this.clockOrigin = clockOrigin
  }

  fill(reader: ValueReader, time: EpochMilliseconds): unknown {
    const payload: Record<string, unknown> = { ...this.values }
    reader.tag()
    for (const key of this.blanks) payload[key] = reader.value()
    if (this.clockOrigin !== null) payload.monotonicNs = nanosecondsSince(this.clockOrigin, time)
    return payload
  }

  pick(reader: ValueReader, time: EpochMilliseconds, picker: Picker): void {
    const { shared, slots, timeSlot } = (this.plans[picker.number] ??= {
      shared: picker.keys.map((key) => (Object.hasOwn(this.values, key) ? this.values[key] : undefined)),
      slots: picker.slotsOf(this.blanks),
      timeSlot: picker.keys.indexOf('monotonicNs'),
    })
    const { values } = picker
    for (let slot = 0; slot < values.length; slot++) values[slot] = shared[slot]
    reader.tag()
    reader.valuesInto(values, slots)
    if (timeSlot >= 0 && this.clockOrigin !== null)
      values[timeSlot] = nanosecondsSince(this.clockOrigin, time)
  }
}
