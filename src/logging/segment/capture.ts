import { Tag } from './format'
import { describeOpaque, threwMarker, withoutReactivity } from '../../capture/host-values'
import { CopiedObject } from './plain-copy'
import { REDACTED, type Redactor } from './redaction'
import type { ValueWriter } from './value-writer'

export interface CaptureLimits {
  /** Values copied of one payload. */
  values: number
  /** Items or keys copied of one collection. */
  items: number
  depth: number
  /** Characters copied of one string, and of one payload. */
  stringLength: number
  textLength: number
}

/** For a running app, whose payloads may be of any size. */
export const LIVE_LIMITS: CaptureLimits = {
  values: 5_000,
  items: 1_000,
  depth: 32,
  stringLength: 20_000,
  textLength: 200_000,
}

/** For files, which are checked against the import limits and then kept whole. */
export const NO_LIMITS: CaptureLimits = {
  values: Infinity,
  items: Infinity,
  depth: 1_000,
  stringLength: Infinity,
  textLength: Infinity,
}

interface Shape {
  keys: string[]
  secret: boolean[] | undefined
  /** Where `value` stands in a `{name, value}` pair, as HAR writes headers; else −1. */
  pairValue: number
  generation: number
  number: number
}

const SHAPES_PER_FIRST_KEY = 16
const MAX_FIRST_KEYS = 2_000
/** Shared among the outermost fields, so that one large field leaves room for those after it. */
const RESERVED_VALUES = 2_000
const CUT_KEY = '…'

const cutMarker = (total: number, unit: string): string => `[Cut: ${total} ${unit} in all]`

/** Copies any value into a writer, in bounded time, without secrets and without throwing. */
export class ValueCapture {
  private readonly shapes = new Map<string | undefined, Shape[]>()
  private readonly ancestors: object[] = []
  private valuesLeft = 0
  private textLeft = 0

  constructor(
    private readonly writer: ValueWriter,
    private readonly redactor: Redactor,
    private readonly limits: CaptureLimits,
  ) {}

  capture(value: unknown): void {
    this.valuesLeft = this.limits.values
    this.textLeft = this.limits.textLength
    this.value(value)
  }

  private value(value: unknown): void {
    const { writer } = this
    this.valuesLeft--
    if (typeof value === 'string') this.string(value)
    else if (typeof value === 'number') writer.number(value)
    else if (value === null) writer.byte(Tag.Null)
    else if (typeof value === 'object') this.guarded(value)
    else if (value === undefined) writer.byte(Tag.Undefined)
    else if (typeof value === 'boolean') writer.byte(value ? Tag.True : Tag.False)
    else if (typeof value === 'function') writer.string(`[Function ${value.name || 'anonymous'}]`)
    else if (typeof value === 'bigint') {
      writer.byte(Tag.BigInt)
      writer.string(value.toString())
    } else writer.string(`[${String(value)}]`)
  }

  private string(text: string): void {
    // Short strings are always whole, so that ids and names after a large field stay usable.
    const room = Math.max(200, Math.min(this.limits.stringLength, this.textLeft))
    this.textLeft -= Math.min(text.length, room)
    this.writer.string(
      text.length > room ? `${text.slice(0, room)} ${cutMarker(text.length, 'characters')}` : text,
    )
  }

  private guarded(value: object): void {
    const { writer, ancestors } = this
    const start = writer.length
    const depth = ancestors.length
    try {
      const raw = withoutReactivity(value)
      if (typeof raw !== 'object' || raw === null) this.value(raw)
      else if (depth > 0 && ancestors.includes(raw)) writer.string('[Circular]')
      else if (depth >= this.limits.depth) writer.string(`[Cut: deeper than ${depth} levels]`)
      else {
        ancestors.push(raw)
        this.container(raw)
        ancestors.pop()
      }
    } catch (error) {
      ancestors.length = depth
      writer.length = start
      writer.string(threwMarker(error))
    }
  }

  private container(value: object): void {
    const { writer } = this
    if (Array.isArray(value)) this.array(value, value.length)
    else if (value instanceof CopiedObject) this.members(value.keys, value.values)
    else if (Object.getPrototypeOf(value) === Object.prototype) this.object(value)
    else if (value instanceof Date) {
      writer.byte(Tag.Date)
      writer.number(value.getTime())
    } else if (value instanceof Map) this.map(value, value.size)
    else if (value instanceof Set) {
      writer.byte(Tag.Set)
      this.array(take(value, this.room(value.size)), value.size)
    } else if (value instanceof Error) {
      writer.byte(Tag.Error)
      const { name, message, stack, cause } = value
      this.object({ name, message, stack, ...(cause !== undefined && { cause }), ...(value as object) })
    } else if (value instanceof Headers || value instanceof FormData) {
      const entries = [...(value as Iterable<[string, unknown]>)]
      this.map(entries, entries.length)
    } else {
      const description = describeOpaque(value)
      if (description === undefined) this.object(value)
      else this.string(description)
    }
  }

  /** The outermost fields are always kept: the figures are read from them. */
  private room(wanted: number): number {
    const left = this.ancestors.length > 1 ? Math.max(0, this.valuesLeft) : Infinity
    return Math.min(wanted, this.limits.items, left)
  }

  private array(items: readonly unknown[], total: number): void {
    const kept = this.room(total)
    this.writer.beginArray(kept < total ? kept + 1 : kept)
    const isSecretPair = total === 2 && typeof items[0] === 'string' && this.redactor.isSecretHeader(items[0])
    for (let index = 0; index < kept; index++) this.member(items[index], isSecretPair && index === 1)
    if (kept < total) this.writer.string(cutMarker(total, 'items'))
  }

  private map(entries: Iterable<[unknown, unknown]>, total: number): void {
    const kept = take(entries, this.room(total))
    if (kept.length < total) kept.push([CUT_KEY, cutMarker(total, 'entries')])
    this.writer.byte(Tag.Map)
    this.writer.beginArray(kept.length * 2)
    for (const [key, value] of kept) {
      this.value(key)
      this.member(value, typeof key === 'string' && this.redactor.isSecretName(key))
    }
  }

  private object(object: object): void {
    let keys = Object.keys(object)
    const total = keys.length
    const kept = this.room(total)
    let values: unknown[]
    if (kept < total) {
      keys = keys.slice(0, kept)
      values = [...readEach(object, keys), cutMarker(total, 'keys')]
      keys.push(CUT_KEY)
    } else {
      try {
        values = Object.values(object)
      } catch {
        values = readEach(object, keys)
      }
    }
    this.members(keys, values)
  }

  private members(keys: string[], values: unknown[]): void {
    const { number, secret, pairValue } = this.shapeOf(keys)
    const secretValue = pairValue >= 0 && this.isSecretPairName(values[keys.indexOf('name')]) ? pairValue : -1
    this.writer.beginObject(number)
    const reserve = this.ancestors.length === 1 ? RESERVED_VALUES / keys.length : -Infinity
    for (let index = 0; index < keys.length; index++) {
      if (this.valuesLeft < reserve) this.valuesLeft = Math.floor(reserve)
      this.member(values[index], index === secretValue || (secret !== undefined && secret[index]))
    }
  }

  private isSecretPairName(name: unknown): boolean {
    return typeof name === 'string' && !name.includes(' ') && this.redactor.isSecretName(name)
  }

  private member(value: unknown, isSecret: boolean): void {
    const revealsNothing = value === undefined || value === null || typeof value === 'boolean'
    this.value(isSecret && !revealsNothing ? REDACTED : value)
  }

  private shapeOf(keys: string[]): Shape {
    const shape = findShape(this.shapes.get(keys[0]), keys) ?? this.learnShape(keys)
    if (shape.generation !== this.writer.generation) {
      shape.generation = this.writer.generation
      shape.number = this.writer.addShape(keys)
    }
    return shape
  }

  private learnShape(keys: string[]): Shape {
    const secret = keys.map((key) => this.redactor.isSecretName(key))
    const shape: Shape = {
      keys,
      secret: secret.includes(true) ? secret : undefined,
      pairValue: keys.includes('name') ? keys.indexOf('value') : -1,
      generation: -1,
      number: 0,
    }
    // Objects keyed by ids have endless shapes, so the cache forgets.
    if (this.shapes.size >= MAX_FIRST_KEYS) this.shapes.clear()
    this.shapes.set(keys[0], [...(this.shapes.get(keys[0]) ?? []).slice(1 - SHAPES_PER_FIRST_KEY), shape])
    return shape
  }
}

function findShape(candidates: Shape[] | undefined, keys: string[]): Shape | undefined {
  if (!candidates) return undefined
  for (const shape of candidates) {
    if (shape.keys.length !== keys.length) continue
    let index = 1
    while (index < keys.length && shape.keys[index] === keys[index]) index++
    if (index >= keys.length) return shape
  }
  return undefined
}

function take<Item>(items: Iterable<Item>, count: number): Item[] {
  const taken: Item[] = []
  for (const item of items) {
    if (taken.length >= count) break
    taken.push(item)
  }
  return taken
}

function readEach(object: object, keys: string[]): unknown[] {
  return keys.map((key) => {
    try {
      return (object as Record<string, unknown>)[key]
    } catch (error) {
      return threwMarker(error)
    }
  })
}
