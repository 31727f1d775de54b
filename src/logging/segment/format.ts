/**
 * A segment is an immutable run of events in columns. The collector sends it, the worker queries it and
 * IndexedDB stores it, all in this one form, so every change here is a change of the stored format.
 *
 * `buffer`, little-endian:
 *
 * | Part       | Type               | Holds                                                         |
 * | header     | 6 × uint32         | version, then the lengths: events, strings, triples, shapes, body |
 * | times      | float64 per event  |                                                               |
 * | offsets    | uint32 per event   | where its body starts                                         |
 * | stringEnds | uint32 per string  | where it ends in `text`                                       |
 * | triples    | uint32 each        | string numbers, in threes                                     |
 * | shapes     | uint32 each        | per shape: a count, then that many keys as string numbers     |
 * | kinds      | uint16 per event   | its triple of event type, stage and status                    |
 * | subjects   | uint16 per event   | its triple of instruction id, type and correlation id         |
 * | body       | bytes              | per event: `Field` flags, the id, then the flagged values     |
 */
export interface SegmentData {
  buffer: ArrayBuffer
  /** Every distinct string, end to end. */
  text: string
}

export const SEGMENT_VERSION = 1
/** Two triples an event must fit in a uint16. */
export const MAX_SEGMENT_EVENTS = 16_384
/** In body bytes and characters of text. One event may take a segment past it. */
export const MAX_SEGMENT_SIZE = 4_000_000

/** The values that follow an event's id, in this order. A numbered id is a prefix and then a number. */
export const Field = {
  NumberedId: 1,
  Latency: 2,
  Duration: 4,
  Metadata: 8,
  CallSource: 16,
  Payload: 32,
  UnknownFields: 64,
} as const

/** The first byte of a value. The four ranges hold a small number in the byte itself. */
export const Tag = {
  SmallString: 0,
  SmallInteger: 128,
  SmallObject: 192,
  SmallArray: 232,
  /** These four are followed by a varint. An object's is its shape, and is followed by its values. */
  String: 240,
  Integer: 241,
  Object: 242,
  Array: 243,
  Float: 244,
  Undefined: 245,
  Null: 246,
  False: 247,
  True: 248,
  /** These wrap one value: digits, a time, an array of keys and values in turn, an array, an object. */
  BigInt: 249,
  Date: 250,
  Map: 251,
  Set: 252,
  Error: 253,
} as const

export interface SegmentLengths {
  events: number
  strings: number
  triples: number
  shapes: number
  body: number
}

export interface Columns {
  times: Float64Array
  offsets: Uint32Array
  stringEnds: Uint32Array
  triples: Uint32Array
  shapes: Uint32Array
  kinds: Uint16Array
  subjects: Uint16Array
  body: Uint8Array
}

const HEADER_BYTES = 24

function byteLength({ events, strings, triples, shapes, body }: SegmentLengths): number {
  return HEADER_BYTES + events * 16 + (strings + triples + shapes) * 4 + body
}

export function allocate(lengths: SegmentLengths): ArrayBuffer {
  const buffer = new ArrayBuffer(byteLength(lengths))
  const { events, strings, triples, shapes, body } = lengths
  new Uint32Array(buffer, 0, 6).set([SEGMENT_VERSION, events, strings, triples, shapes, body])
  return buffer
}

export function columnsOf(buffer: ArrayBuffer): Columns {
  if (buffer.byteLength < HEADER_BYTES) throw new Error('The segment is cut off inside its header.')
  const [version, events, strings, triples, shapes, body] = new Uint32Array(buffer, 0, 6)
  if (version !== SEGMENT_VERSION) throw new Error(`The segment has the unknown version ${version}.`)
  if (buffer.byteLength !== byteLength({ events, strings, triples, shapes, body })) {
    throw new Error('The segment is not as long as its header says.')
  }
  let offset = HEADER_BYTES
  const next = <Column extends ArrayBufferView>(
    View: new (buffer: ArrayBuffer, offset: number, length: number) => Column,
    length: number,
  ): Column => {
    const column = new View(buffer, offset, length)
    offset += column.byteLength
    return column
  }
  return {
    times: next(Float64Array, events),
    offsets: next(Uint32Array, events),
    stringEnds: next(Uint32Array, strings),
    triples: next(Uint32Array, triples),
    shapes: next(Uint32Array, shapes),
    kinds: next(Uint16Array, events),
    subjects: next(Uint16Array, events),
    body: next(Uint8Array, body),
  }
}
