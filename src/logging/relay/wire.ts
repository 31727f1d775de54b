import type { EpochMilliseconds } from '../../model/clock'
import type { SegmentData } from '../../recording/segment/format'
import type { Manifest } from '../storage/storage'

export interface RelayTarget {
  url: string
  /** Tells apart the projects that are served on one port in turn, and so share an origin. */
  project: string
}

/** Where the dashboard reads what the dev server keeps. Without the token it can only delete this browser's own. */
export interface ServerAccess {
  url: string
  token: string | undefined
}

export const SOCKET_PATH = 'socket'
/** A page's own socket, and its beacon. */
export const TAIL_PATH = 'tail'
export const RECORDINGS_PATH = 'recordings'

/** Room for the largest segment, with every character escaped. */
export const MAX_FRAME_BYTES = 32_000_000

/**
 * A writer's one message: make my recording this manifest. It brings the segments that the server lacks, so
 * sending it twice, or after any number of lost ones, gives the same result.
 */
export interface Put {
  project: string
  secret: string
  /** It is the recording that the sender's page writes now. */
  live: boolean
  /** By the sender's clock, which on a phone can be minutes from the server's. */
  sentAt: EpochMilliseconds
  manifest: Manifest
}

/** A page's own message: how far its events reach, and the last of them once it or the server is closing. */
export interface Tail {
  project: string
  secret: string
  page: { id: string; startedAt: EpochMilliseconds; recording: string; title: string; since: number }
  sentAt: EpochMilliseconds
  events: number
  isGone: boolean
  /** The segment of each has its index as its key. */
  batches: { offset: number; time: EpochMilliseconds }[]
}

export type PutAnswer =
  /** `keys` are the segments that the server has. Unless `stored`, the manifest listed others too. */
  | { stored: boolean; keys: string[] }
  /** With `retry`, the same message may succeed later. */
  | { refused: string; retry: boolean }
  /** Someone has deleted the server's copy, and the sender's is to go too. */
  | { deleted: true }

export type ServerMessage = PutAnswer | { findings: number | null }

/** A manifest as readers get it. `now` is by its writer's clock. */
export type KeptManifest = Manifest & { live: boolean; now: EpochMilliseconds }

export type Frame = Uint8Array<ArrayBuffer>

/** The length of a JSON text as uint32, that text, and then the buffer of each segment that it lists. */
export function packFrame(
  header: unknown,
  segments: Iterable<readonly [key: string, segment: SegmentData]>,
): Frame {
  const all = [...segments]
  const listed = all.map(([key, { buffer, text }]) => [key, buffer.byteLength, text])
  const json = new TextEncoder().encode(JSON.stringify([header, listed]))
  const frame = new Uint8Array(all.reduce((sum, [, { buffer }]) => sum + buffer.byteLength, 4 + json.length))
  new DataView(frame.buffer).setUint32(0, json.length, true)
  frame.set(json, 4)
  let offset = 4 + json.length
  for (const [, { buffer }] of all) {
    frame.set(new Uint8Array(buffer), offset)
    offset += buffer.byteLength
  }
  return frame
}

export function unpackFrame(frame: Uint8Array): { header: unknown; segments: Map<string, SegmentData> } {
  let offset = 4 + new DataView(frame.buffer, frame.byteOffset, frame.length).getUint32(0, true)
  const [header, listed] = JSON.parse(new TextDecoder().decode(frame.subarray(4, offset))) as unknown[][]
  const segments = new Map<string, SegmentData>()
  for (const [key, bytes, text] of listed as [unknown, number, unknown][]) {
    if (
      typeof key !== 'string' ||
      typeof text !== 'string' ||
      !(bytes >= 0 && offset + bytes <= frame.length)
    )
      throw new Error('A segment is malformed or cut off.')
    segments.set(key, { buffer: new Uint8Array(frame.subarray(offset, (offset += bytes))).buffer, text })
  }
  if (offset !== frame.length) throw new Error('It is not as long as it says.')
  return { header, segments }
}
