import { Cache } from '../../model/cache'
import { ERROR_KEY } from '../../capture/copy-value'
import { Tag } from './format'
import type { ValueWriter } from './value-writer'

interface Shape {
  keys: string[]
  generation: number
  number: number
}

const SHAPES_PER_FIRST_KEY = 16
const MAX_FIRST_KEYS = 2_000

export class ValueEncoder {
  private readonly shapes = new Cache<string | undefined, Shape[]>(MAX_FIRST_KEYS)

  constructor(private readonly writer: ValueWriter) {}

  write(value: unknown): void {
    const { writer } = this
    if (typeof value === 'string') writer.string(value)
    else if (typeof value === 'number') writer.number(value)
    else if (value === null) writer.byte(Tag.Null)
    else if (value === undefined) writer.byte(Tag.Undefined)
    else if (typeof value === 'boolean') writer.byte(value ? Tag.True : Tag.False)
    else if (Array.isArray(value)) {
      writer.beginArray(value.length)
      for (const item of value) this.write(item)
    } else if (typeof value === 'bigint') this.wrapped(Tag.BigInt, value.toString())
    else if (value instanceof Date) this.wrapped(Tag.Date, value.getTime())
    else if (value instanceof Map) this.wrapped(Tag.Map, [...value].flat())
    else if (value instanceof Set) this.wrapped(Tag.Set, [...value])
    else this.object(value as Record<string, unknown>)
  }

  private wrapped(tag: number, value: unknown): void {
    this.writer.byte(tag)
    this.write(value)
  }

  private object(object: Record<string, unknown>): void {
    const keys = Object.keys(object)
    if (keys[0] === ERROR_KEY && Object(object[ERROR_KEY]) === object[ERROR_KEY])
      return this.wrapped(Tag.Error, object[ERROR_KEY])
    const shape =
      this.shapes.get(keys[0])?.find((known) => areSame(known.keys, keys)) ?? this.learnShape(keys)
    if (shape.generation !== this.writer.generation) {
      shape.number = this.writer.addShape(keys)
      shape.generation = this.writer.generation
    }
    this.writer.beginObject(shape.number)
    for (const value of Object.values(object)) this.write(value)
  }

  private learnShape(keys: string[]): Shape {
    const shape = { keys, generation: -1, number: 0 }
    this.shapes.set(keys[0], [...(this.shapes.get(keys[0]) ?? []).slice(1 - SHAPES_PER_FIRST_KEY), shape])
    return shape
  }
}

export function areSame(first: readonly unknown[], second: readonly unknown[]): boolean {
  if (first.length !== second.length) return false
  for (let index = 0; index < first.length; index++) if (first[index] !== second[index]) return false
  return true
}
