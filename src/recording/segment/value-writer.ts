import { Tag } from './format'

const INITIAL_BYTES = 1 << 14
const LONG_STRING = 128
const KEPT_BYTES = 1 << 21

/** Writes tagged values, and keeps the strings and object shapes that they refer to. */
export class ValueWriter {
  bytes = new Uint8Array(INITIAL_BYTES)
  length = 0
  strings: string[] = []
  textLength = 0
  shapes: number[] = []
  /** Counts resets: a string or shape number holds for one generation only. */
  generation = 0

  private view = new DataView(this.bytes.buffer)
  private stringNumbers = new Map<string, number>()
  private longStrings = new Map<number, { text: string; number: number }>()
  private shapeCount = 0

  reset(): void {
    if (this.bytes.length > KEPT_BYTES) this.useBytes(new Uint8Array(INITIAL_BYTES))
    this.length = this.textLength = this.shapeCount = 0
    this.strings = []
    this.shapes = []
    this.stringNumbers = new Map()
    if (this.longStrings.size > 0) this.longStrings = new Map()
    this.generation++
  }

  intern(text: string): number {
    if (text.length > LONG_STRING) return this.internLong(text)
    let number = this.stringNumbers.get(text)
    if (number === undefined) this.stringNumbers.set(text, (number = this.addString(text)))
    return number
  }

  addString(text: string): number {
    this.textLength += text.length
    return this.strings.push(text) - 1
  }

  addShape(keys: readonly string[]): number {
    this.shapes.push(keys.length)
    for (const key of keys) this.shapes.push(this.intern(key))
    return this.shapeCount++
  }

  byte(value: number): void {
    this.reserve()
    this.bytes[this.length++] = value
  }

  string(text: string): void {
    this.stringNumber(this.intern(text))
  }

  stringNumber(number: number): void {
    this.counted(number, Tag.SmallString, Tag.SmallInteger, Tag.String)
  }

  number(value: number): void {
    if (value >= 0 && (value | 0) === value && !Object.is(value, -0)) {
      this.counted(value, Tag.SmallInteger, Tag.SmallObject, Tag.Integer)
      return
    }
    this.byte(Tag.Float)
    this.view.setFloat64(this.length, value, true)
    this.length += 8
  }

  beginObject(shape: number): void {
    this.counted(shape, Tag.SmallObject, Tag.SmallArray, Tag.Object)
  }

  beginArray(length: number): void {
    this.counted(length, Tag.SmallArray, Tag.String, Tag.Array)
  }

  /** Hashing all of a long text costs more than the rest of its event. If two samples collide, one is kept twice. */
  private internLong(text: string): number {
    let sample = text.length
    for (let index = 0; index < 16; index++) {
      const spread = text.charCodeAt(text.length - 1 - index * (text.length >> 4))
      sample = (Math.imul(sample, 31) + text.charCodeAt(index) * 127 + spread) & 0x3fffffff
    }
    const known = this.longStrings.get(sample)
    if (known?.text === text) return known.number
    const number = this.addString(text)
    this.longStrings.set(sample, { text, number })
    return number
  }

  private counted(value: number, smallFrom: number, smallTo: number, tag: number): void {
    if (value < smallTo - smallFrom) {
      this.byte(smallFrom + value)
      return
    }
    this.byte(tag)
    for (; value > 127; value >>>= 7) this.bytes[this.length++] = (value & 127) | 128
    this.bytes[this.length++] = value
  }

  private reserve(): void {
    if (this.length + 9 <= this.bytes.length) return
    const larger = new Uint8Array(this.bytes.length * 2)
    larger.set(this.bytes)
    this.useBytes(larger)
  }

  private useBytes(bytes: Uint8Array<ArrayBuffer>): void {
    this.bytes = bytes
    this.view = new DataView(bytes.buffer)
  }
}
