import { type Columns, Tag } from './format'

/** The words that events share come first in a segment. Later strings are mostly read once. */
const CACHED_STRINGS = 512

export class ValueReader {
  offset = 0
  /** The number that came with the last tag: a string, a shape, a length or the value itself. */
  operand = 0

  readonly bytes: Uint8Array
  private readonly view: DataView
  private readonly shapeStarts: number[] = []
  private readonly shapeKeys: (string[] | undefined)[] = []
  private readonly cachedStrings: (string | undefined)[]

  constructor(
    private readonly columns: Pick<Columns, 'body' | 'shapes' | 'stringEnds'>,
    private readonly text: string,
  ) {
    const { body, shapes, stringEnds } = columns
    this.bytes = body
    this.view = new DataView(body.buffer, body.byteOffset, body.byteLength)
    this.cachedStrings = new Array<undefined>(Math.min(stringEnds.length, CACHED_STRINGS)).fill(undefined)
    for (let start = 0; start < shapes.length; start += shapes[start] + 1) this.shapeStarts.push(start)
  }

  stringAt(number: number): string {
    return number < this.cachedStrings.length
      ? (this.cachedStrings[number] ??= this.cut(number))
      : this.cut(number)
  }

  cut(number: number): string {
    const { stringEnds } = this.columns
    return this.text.slice(number === 0 ? 0 : stringEnds[number - 1], stringEnds[number])
  }

  keysOf(shape: number): string[] {
    const start = this.shapeStarts[shape] + 1
    return (this.shapeKeys[shape] ??= Array.from(
      this.columns.shapes.subarray(start, start + this.sizeOf(shape)),
      (key) => this.stringAt(key),
    ))
  }

  byte(): number {
    return this.bytes[this.offset++]
  }

  /** Reads a tag and its number. A small tag comes back as its large twin. */
  tag(): number {
    const tag = this.bytes[this.offset++]
    if (tag < Tag.SmallInteger) return this.small(tag, Tag.String)
    if (tag < Tag.SmallObject) return this.small(tag - Tag.SmallInteger, Tag.Integer)
    if (tag < Tag.SmallArray) return this.small(tag - Tag.SmallObject, Tag.Object)
    if (tag < Tag.String) return this.small(tag - Tag.SmallArray, Tag.Array)
    if (tag < Tag.Float) this.operand = this.varint()
    else if (tag === undefined) throw new Error('The segment ends inside a value.')
    return tag
  }

  float(): number {
    this.offset += 8
    return this.view.getFloat64(this.offset - 8, true)
  }

  /** How many values stand inside the one whose tag was just read. */
  childCount(tag: number): number {
    if (tag === Tag.Object) return this.sizeOf(this.operand)
    if (tag === Tag.Array) return this.operand
    return tag >= Tag.BigInt ? 1 : 0
  }

  skip(count = 1): void {
    for (; count > 0; count--) {
      const tag = this.tag()
      if (tag === Tag.Float) this.offset += 8
      else if (tag > Tag.Integer) count += this.childCount(tag)
    }
  }

  value(): unknown {
    const tag = this.tag()
    switch (tag) {
      case Tag.String:
        return this.stringAt(this.operand)
      case Tag.Integer:
        return this.operand
      case Tag.Float:
        return this.float()
      case Tag.Object:
        return this.object()
      case Tag.Array:
        return this.array()
      case Tag.Undefined:
        return undefined
      case Tag.Null:
        return null
      case Tag.False:
      case Tag.True:
        return tag === Tag.True
      default:
        return unwrap(tag, this.value())
    }
  }

  /** Reads a value for each slot, and passes over those whose slot is −1. */
  valuesInto(values: unknown[], slots: readonly number[]): void {
    for (let index = 0; index < slots.length; index++) {
      if (slots[index] < 0) this.skip()
      else values[slots[index]] = this.value()
    }
  }

  private object(): Record<string, unknown> {
    const object: Record<string, unknown> = {}
    for (const key of this.keysOf(this.operand)) {
      if (key === '__proto__') defineOwn(object, key, this.value())
      else object[key] = this.value()
    }
    return object
  }

  private array(): unknown[] {
    const items: unknown[] = []
    for (let left = this.operand; left > 0; left--) items.push(this.value())
    return items
  }

  private small(operand: number, tag: number): number {
    this.operand = operand
    return tag
  }

  private varint(): number {
    let value = 0
    for (let shift = 0, byte = 128; byte > 127; shift += 7) {
      byte = this.bytes[this.offset++]
      value |= (byte & 127) << shift
    }
    return value
  }

  private sizeOf(shape: number): number {
    return this.columns.shapes[this.shapeStarts[shape]]
  }
}

function defineOwn(target: object, key: string, value: unknown, enumerable = true): void {
  Object.defineProperty(target, key, { value, enumerable, writable: true, configurable: true })
}

const STANDARD_ERRORS = [TypeError, RangeError, SyntaxError, ReferenceError, URIError, EvalError]
const HIDDEN_ERROR_KEYS = ['name', 'message', 'stack', 'cause']

function unwrap(tag: number, inner: unknown): unknown {
  if (tag === Tag.BigInt) return /^-?\d+$/.test(inner as string) ? BigInt(inner as string) : inner
  if (tag === Tag.Date) return new Date(inner as number)
  if (tag === Tag.Set) return new Set(inner as unknown[])
  if (tag === Tag.Map) {
    const items = inner as unknown[]
    const map = new Map<unknown, unknown>()
    for (let index = 0; index < items.length; index += 2) map.set(items[index], items[index + 1])
    return map
  }
  return errorFrom(inner as Record<string, unknown>)
}

export function errorFrom(fields: Record<string, unknown>): Error {
  const error = new (STANDARD_ERRORS.find(({ name }) => name === fields.name) ?? Error)()
  for (const [key, value] of Object.entries(fields))
    defineOwn(error, key, value, !HIDDEN_ERROR_KEYS.includes(key))
  return error
}
