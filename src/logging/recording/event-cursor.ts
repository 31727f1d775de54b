import type { EpochMilliseconds, Milliseconds } from '../../cpu/clock'
import { detached } from '../segment/detached'
import { Field } from '../segment/format'
import type { Kind } from '../segment/kind'
import type { Picker } from '../segment/picker'
import { Part, type Segment } from '../segment/segment'
import type { Position } from './event-table'
import { NONE } from './row'

const MAX_SHARED = 50_000

/** The event being folded. It also shares the strings and lists that many rows would each hold a copy of. */
export class EventCursor {
  index = 0
  position: Position = 0
  time: EpochMilliseconds = 0

  private readonly texts = new Map<string, string>()
  private readonly lists = new Map<string, readonly unknown[]>()
  private readonly extensions = new Map<readonly string[], Map<string, readonly string[]>>()
  private extensionCount = 0

  constructor(public segment: Segment) {}

  moveTo(segment: Segment, index: number, position: Position): this {
    this.segment = segment
    this.index = index
    this.position = position
    this.time = segment.columns.times[index]
    return this
  }

  get kind(): Kind {
    return this.segment.kindAt(this.index)
  }

  get type(): string {
    return this.kind.type
  }

  get stage(): string {
    return this.kind.stage
  }

  get instructionType(): string {
    return this.segment.subjectText(this.segment.columns.subjects[this.index], Part.Type)
  }

  get correlationId(): string {
    return this.segment.subjectText(this.segment.columns.subjects[this.index], Part.CorrelationId)
  }

  get duration(): Milliseconds | null {
    return asNumber(this.segment.field(this.index, Field.Duration))
  }

  payload(picker: Picker): readonly unknown[] {
    return this.segment.pick(this.index, Field.Payload, picker)
  }

  metadata(picker: Picker): readonly unknown[] {
    return this.segment.pick(this.index, Field.Metadata, picker)
  }

  text(value: unknown): string | null {
    if (typeof value !== 'string') return null
    let text = this.texts.get(value)
    if (text === undefined) {
      if (this.texts.size >= MAX_SHARED) this.texts.clear()
      this.texts.set((text = detached(value)), text)
    }
    return text
  }

  /** The text of an error, given as a string, an Error or anything with a message. */
  message(value: unknown): string | null {
    return this.text(
      typeof value === 'object' && value !== null && 'message' in value ? value.message : value,
    )
  }

  strings(value: unknown): readonly string[] {
    if (!Array.isArray(value)) return NONE
    return this.list(value.filter((item) => typeof item === 'string' || typeof item === 'number').map(String))
  }

  /** `list`, which must be a shared one, and then `item`. */
  extended(list: readonly string[], item: string): readonly string[] {
    let longer = this.extensions.get(list)?.get(item)
    if (longer) return longer
    if (++this.extensionCount % MAX_SHARED === 0) this.extensions.clear()
    const text = detached(item)
    longer = list.concat(text)
    this.extensions.set(list, (this.extensions.get(list) ?? new Map()).set(text, longer))
    return longer
  }

  /** `items` must be JSON. `key` tells them from any other list, if there is a quicker way than by that. */
  list<Item>(items: readonly Item[], key = JSON.stringify(items)): readonly Item[] {
    if (items.length === 0) return NONE
    let list = this.lists.get(key)
    if (list === undefined) {
      if (this.lists.size >= MAX_SHARED) this.lists.clear()
      this.lists.set(detached(key), (list = JSON.parse(JSON.stringify(items)) as Item[]))
    }
    return list as readonly Item[]
  }
}

export function asNumber(value: unknown): number | null {
  return typeof value === 'number' && Number.isFinite(value) ? value : null
}
