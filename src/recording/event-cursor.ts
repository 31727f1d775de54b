import { Cache } from '../model/cache'
import type { CallSource } from '../model/call-source'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import { entryOf } from '../model/collections'
import { detached } from './segment/detached'
import { Field } from './segment/format'
import type { Kind } from './segment/kind'
import type { Picker } from './segment/picker'
import { Part, type Segment } from './segment/segment'
import { ValueMemo } from './segment/value-memo'
import type { Position } from './event-table'
import { NONE } from './row'

const MAX_SHARED = 50_000
const MAX_JOINS = 250

type Derivation<Result> = (value: unknown, event: EventCursor) => Result

/** The event being folded. It also shares the strings and lists that many rows would each hold a copy of. */
export class EventCursor {
  index = 0
  position: Position = 0
  time: EpochMilliseconds = 0

  private readonly texts = new Cache<string, string>(MAX_SHARED)
  private readonly lists = new Cache<string, readonly unknown[]>(MAX_SHARED)
  private readonly joins = new Cache<readonly string[], Map<readonly string[], readonly string[]>>(MAX_JOINS)
  private readonly memos = new Map<Derivation<unknown>, ValueMemo<unknown>>()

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

  get callSource(): CallSource | null {
    return this.derived(asCallSource, Field.CallSource) ?? null
  }

  payload(picker: Picker): readonly unknown[] {
    return this.segment.pick(this.index, Field.Payload, picker)
  }

  /** Gives what `derive` makes of a field or of one of its keys, and remembers the result for values that recur. */
  derived<Result>(derive: Derivation<Result>, field: number, key?: string): Result | undefined {
    const start = this.segment.offsetOf(this.index, field, key)
    if (start < 0) return undefined
    let memo = this.memos.get(derive) as ValueMemo<Result> | undefined
    if (!memo) this.memos.set(derive, (memo = new ValueMemo((value) => derive(value, this))))
    return memo.get(this.segment.reader, start)
  }

  text(value: unknown): string | null {
    if (typeof value !== 'string') return null
    let text = this.texts.get(value)
    if (text === undefined) this.texts.set((text = detached(value)), text)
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

  distinct(value: unknown): readonly string[] {
    const strings = this.strings(value)
    return strings.length < 2 ? strings : this.list([...new Set(strings)])
  }

  joined(first: readonly string[], second: readonly string[]): readonly string[] {
    const joins = entryOf(this.joins, first, () => new Cache(MAX_JOINS))
    return entryOf(joins, second, () =>
      second.every((item) => first.includes(item)) ? first : this.list([...new Set([...first, ...second])]),
    )
  }

  /** `items` must be JSON. */
  list<Item>(items: readonly Item[]): readonly Item[] {
    if (items.length === 0) return NONE
    const key = JSON.stringify(items)
    return entryOf(this.lists, key, () => JSON.parse(key) as Item[]) as readonly Item[]
  }
}

export function asCallSource(value: unknown, event: EventCursor): CallSource | null {
  const { file, line, column } = Object(value) as Record<string, unknown>
  const name = event.text(file)
  return name === null ? null : { file: name, line: asNumber(line) ?? 0, column: asNumber(column) ?? 0 }
}

export function asOneOf<Word extends string>(words: readonly Word[], value: unknown): Word | null {
  return words[words.indexOf(value as Word)] ?? null
}

export function asNumber(value: unknown): number | null {
  return typeof value === 'number' && Number.isFinite(value) ? value : null
}
