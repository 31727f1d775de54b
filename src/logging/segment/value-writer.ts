import { Tag } from './format'

const INITIAL_BYTES = 1 << 14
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
  private shapeCount = 0

  /** `clean` sees each distinct string once, and returns what is kept of it. */
  constructor(private readonly clean?: (text: string) => string) {}

  reset(): void {
    if (this.bytes.length > KEPT_BYTES) this.useBytes(new Uint8Array(INITIAL_BYTES))
    this.length = this.textLength = this.shapeCount = 0
    this.strings = []
    this.shapes = []
    this.stringNumbers = new Map()
    this.generation++
  }

  intern(text: string): number {
    let number = this.stringNumbers.get(text)
    if (number === undefined) {
      number = this.addString(this.clean ? this.clean(text) : text)
      this.stringNumbers.set(text, number)
    }
    return number
  }

  /** As it is, and without looking for an earlier copy. */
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

  private counted(value: number, smallFrom: number, smallTo: number, tag: number): void {
    if (value < smallTo - smallFrom) {
      this.byte(smallFrom + value)
      return
    }
    this.byte(tag)
    for (; value > 127; value >>>= 7) this.bytes[this.length++] = (value & 127) | 128
    this.bytes[this.length++] = value
  }

  /** Makes room for a tag and the longest number after it. */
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
