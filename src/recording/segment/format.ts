/**
 * A segment is an immutable run of events in columns. The collector sends it, the worker queries it and
 * IndexedDB stores it, all in this one form, so every change here is a change of the stored format.
 *
 * `buffer`, little-endian:
 *
 * | Part          | Type               | Holds                                                            |
 * | header        | 10 × uint32        | version, the `SegmentLengths` in order, and a spare              |
 * | times         | float64 per event  |                                                                  |
 * | latencies     | float64 each       | of the events that were given one, so that a filter can scan them |
 * | offsets       | uint32 per event   | where its body starts                                            |
 * | stringEnds    | uint32 per string  | where it ends in `text`                                          |
 * | kindTexts     | uint32 per kind    | the string that holds its `StoredKind` as JSON                   |
 * | subjectTexts  | 3 × uint32 each    | the strings of an instruction id, type and correlation id        |
 * | idRuns        | 3 × uint32 each    | a first event, a string, and a number that counts up from there; |
 * |               |                    | an id is the string and then the number, unless that is 0        |
 * | shapes        | uint32 each        | per shape: a count, then that many keys as strings               |
 * | kinds         | uint16 per event   |                                                                  |
 * | subjects      | uint16 per event   |                                                                  |
 * | latencyEvents | uint16 per latency | whose it is, ascending                                           |
 * | body          | bytes              | per event: a tagged value for each `Field` that its kind names   |
 */
export interface SegmentData {
  buffer: ArrayBuffer
  text: string
}

export const SEGMENT_VERSION = 2
export const MAX_SEGMENT_EVENTS = 16_384
/** In body bytes and characters of text. One event may take a segment past it. */
export const MAX_SEGMENT_SIZE = 4_000_000

/** What an event may have. All but the latency stand in its body, in this order. */
export const Field = {
  Duration: 1,
  Metadata: 2,
  CallSource: 4,
  Payload: 8,
  UnknownFields: 16,
  Latency: 32,
} as const

/** The keys that every template begins with: those of a network phase. */
export const TEMPLATE_KEYS = [
  'schemaVersion',
  'requestId',
  'attempt',
  'phase',
  'edge',
  'spanId',
  'phaseInstance',
  'sequence',
  'monotonicNs',
  'originKey',
  'connectionGeneration',
  'source',
]

/** Null is a blank, which each event fills. */
export type TemplateValue = string | number | boolean | null

/** A payload that many events share. */
export type StoredTemplate = [
  values: TemplateValue[],
  furtherKeys: string[],
  /** If this is set, `monotonicNs` is not stored but worked out as the event's time since this origin. */
  clockOrigin: number | null,
]

/** What many events have in common is written once, as their kind. */
export type StoredKind = [
  eventType: string,
  stage: string,
  status: string,
  fields: number,
  /** These stand for metadata that holds nothing but tags. */
  tags?: readonly string[] | null,
  /** If there is a template, the payload in the body is an array of the values that fill its blanks. */
  template?: StoredTemplate,
]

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
  latencies: number
  strings: number
  kinds: number
  subjects: number
  idRuns: number
  shapes: number
  body: number
}

export interface Columns {
  times: Float64Array
  latencies: Float64Array
  offsets: Uint32Array
  stringEnds: Uint32Array
  kindTexts: Uint32Array
  subjectTexts: Uint32Array
  idRuns: Uint32Array
  shapes: Uint32Array
  kinds: Uint16Array
  subjects: Uint16Array
  latencyEvents: Uint16Array
  body: Uint8Array
}

export const HEADER_BYTES = 40

export function byteLength(lengths: SegmentLengths): number {
  const { events, latencies, strings, kinds, subjects, idRuns, shapes, body } = lengths
  const words = strings + kinds + 3 * (subjects + idRuns) + shapes
  return HEADER_BYTES + events * 16 + latencies * 10 + words * 4 + body
}

/** Every version begins with its number and its count of events. */
export function headerOf(buffer: ArrayBuffer): { version: number; events: number } {
  if (buffer.byteLength < 8) throw new Error('The segment is cut off inside its header.')
  const view = new DataView(buffer)
  return { version: view.getUint32(0, true), events: view.getUint32(4, true) }
}

/** Returns a function that hands out the columns lying end to end from `offset` on. */
export function columnCutter(buffer: ArrayBuffer, offset: number) {
  return <Column extends ArrayBufferView>(
    View: new (buffer: ArrayBuffer, offset: number, length: number) => Column,
    length: number,
  ): Column => {
    const column = new View(buffer, offset, length)
    offset += column.byteLength
    return column
  }
}

export function columnsOf(buffer: ArrayBuffer): Columns {
  if (buffer.byteLength < HEADER_BYTES) throw new Error('The segment is cut off inside its header.')
  const [version, events, latencies, strings, kinds, subjects, idRuns, shapes, body] = new Uint32Array(
    buffer,
    0,
    9,
  )
  if (version !== SEGMENT_VERSION) throw new Error(`The segment has the unknown version ${version}.`)
  if (
    buffer.byteLength !== byteLength({ events, latencies, strings, kinds, subjects, idRuns, shapes, body })
  ) {
    throw new Error('The segment is not as long as its header says.')
  }
  const next = columnCutter(buffer, HEADER_BYTES)
  return {
    times: next(Float64Array, events),
    latencies: next(Float64Array, latencies),
    offsets: next(Uint32Array, events),
    stringEnds: next(Uint32Array, strings),
    kindTexts: next(Uint32Array, kinds),
    subjectTexts: next(Uint32Array, subjects * 3),
    idRuns: next(Uint32Array, idRuns * 3),
    shapes: next(Uint32Array, shapes),
    kinds: next(Uint16Array, events),
    subjects: next(Uint16Array, events),
    latencyEvents: next(Uint16Array, latencies),
    body: next(Uint8Array, body),
  }
}
