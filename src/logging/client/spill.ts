import { checksumOf } from '../../recording/segment/checksum'
import { SEGMENT_VERSION, type SegmentData } from '../../recording/segment/format'
import type { Batch, PageLoad, Spill } from '../worker/protocol'

export const SPILL_PREFIX = 'frontcpu.spill.'
/** All spills together get 2 MB at two bytes a character, less some room for the notes of other tabs. */
const MAX_CHARACTERS = 990_000
const MAX_TOO_LARGE = 3

/** Batches as `[offset, time, buffer, text, checksum]`. This is a stored format. */
interface StoredSpill {
  /** This is the version of its segments' format. */
  version: number
  page: PageLoad
  batches: [number, number, string, string, number][]
  /** How many events the page had in all, and when. */
  end: [number, number]
}

/**
 * Leaves unconfirmed batches in localStorage, the only store that a closing page can write in time. What does
 * not fit is left out, and so becomes a counted gap.
 */
export function writeSpill(page: PageLoad, batches: Iterable<Batch>, end: number): void {
  const key = SPILL_PREFIX + page.id
  let room = MAX_CHARACTERS
  for (const other of spillKeys()) if (other !== key) room -= other.length + (read(other)?.length ?? 0)
  const spill: StoredSpill = { version: SEGMENT_VERSION, page, batches: [], end: [end, Date.now()] }
  room -= key.length + JSON.stringify(spill).length
  let tooLarge = 0
  for (const { offset, time, segment } of batches) {
    if (!segment) continue
    const fits = (segment.buffer.byteLength + segment.text.length) / 2 <= room
    // Each batch is encoded as it is reached, and a closing page has no time for many that will not fit.
    if (!fits && ++tooLarge > MAX_TOO_LARGE) break
    if (!fits) continue
    const [buffer, text, checksum] = packSegment(segment)
    const length = buffer.length + text.length + 64
    if (length > room) continue
    room -= length
    spill.batches.push([offset, time, buffer, text, checksum])
  }
  for (let kept = spill.batches.length; ; kept >>= 1) {
    try {
      return localStorage.setItem(key, JSON.stringify({ ...spill, batches: spill.batches.slice(0, kept) }))
    } catch {
      // The app has filled the space, or the browser forbids it.
      if (kept === 0) return
    }
  }
}

export function readSpills(ownPage: string): Spill[] {
  const spills: Spill[] = []
  for (const key of spillKeys()) {
    if (key === SPILL_PREFIX + ownPage) continue
    try {
      const { version, page, batches, end } = JSON.parse(read(key) ?? '') as StoredSpill
      if (version > SEGMENT_VERSION) continue
      if (typeof page.recording !== 'string' || key !== SPILL_PREFIX + page.id) throw new Error('No spill.')
      spills.push({ page, batches: [...batches.flatMap(unpackBatch), { offset: end[0], time: end[1] }] })
    } catch {
      removeSpill(key.slice(SPILL_PREFIX.length))
    }
  }
  return spills.sort((a, b) => a.page.startedAt - b.page.startedAt)
}

export function removeSpill(page: string): void {
  if (read(SPILL_PREFIX + page) !== null) localStorage.removeItem(SPILL_PREFIX + page)
}

function spillKeys(): string[] {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(SPILL_PREFIX))
  } catch {
    return []
  }
}

function read(key: string): string | null {
  try {
    return localStorage.getItem(key)
  } catch {
    return null
  }
}

/** A closing page spills more than once. */
const packed = new WeakMap<SegmentData, [string, string, number]>()

function packSegment(segment: SegmentData): [string, string, number] {
  // The text is stored as JSON, which keeps a lone surrogate that UTF-8 would not.
  const result = packed.get(segment) ?? [
    pack(new Uint8Array(segment.buffer)),
    pack(new TextEncoder().encode(JSON.stringify(segment.text))),
    checksumOf(segment),
  ]
  packed.set(segment, result)
  return result
}

/** A damaged batch is left out. */
function unpackBatch([offset, time, buffer, text, checksum]: StoredSpill['batches'][number]): Batch | [] {
  try {
    const segment = {
      buffer: unpack(buffer).buffer,
      text: JSON.parse(new TextDecoder().decode(unpack(text))) as string,
    }
    return checksumOf(segment) === checksum ? { offset, time, segment } : []
  } catch {
    return []
  }
}

/** Characters from here on need no escape in JSON, and 15 bits of them stay clear of the surrogates. */
const FIRST_CHARACTER = 0x3000

/** Fifteen bits to a character, where base64 would hold six. The first character says if the length is odd. */
function pack(bytes: Uint8Array): string {
  const codes = new Uint16Array(Math.ceil((bytes.length * 8) / 15))
  let [bits, count, next] = [0, 0, 0]
  for (let index = 0; index < bytes.length; index++) {
    bits |= bytes[index] << count
    if ((count += 8) < 15) continue
    codes[next++] = FIRST_CHARACTER + (bits & 0x7fff)
    bits >>>= 15
    count -= 15
  }
  if (count > 0) codes[next] = FIRST_CHARACTER + bits
  return (bytes.length % 2) + new TextDecoder('utf-16le').decode(codes)
}

function unpack(text: string): Uint8Array<ArrayBuffer> {
  const most = Math.floor(((text.length - 1) * 15) / 8)
  const bytes = new Uint8Array(most % 2 === Number(text[0]) ? most : most - 1)
  let [bits, count, next] = [0, 0, 0]
  for (let index = 1; index < text.length; index++) {
    bits |= (text.charCodeAt(index) - FIRST_CHARACTER) << count
    for (count += 15; count >= 8 && next < bytes.length; count -= 8, bits >>>= 8) bytes[next++] = bits
  }
  return bytes
}
