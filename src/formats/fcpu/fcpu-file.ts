/**
 * The specification of the `fcpu` file: a recording's stored segments, each packed by itself. Every later
 * release opens every earlier version.
 *
 * The file is a run of parts: first its contents, then one part for each segment. A part is, little-endian:
 *
 * | Field    | Type    | Holds                                                          |
 * | marker   | 8 bytes | `MARKER`, by which a reader finds the next part after damage   |
 * | version  | uint16  | of this layout; a segment states its own                       |
 * | check    | uint16  | the version's complement, which tells a newer file from damage |
 * | packed   | uint32  | the length of `data`                                           |
 * | unpacked | uint32  | its length once unpacked                                       |
 * | data     | gzip    | a uint32 length, that many bytes of JSON, and a segment's buffer |
 *
 * The JSON is `FcpuContents`, or a `SegmentLabel`. JSON keeps half of a surrogate pair, which UTF-8 would lose.
 */
import type { EpochMilliseconds } from '../../model/clock'
import type { RecordingHistory } from '../recording-file'

/** As in PNG, the odd bytes show a transfer that took the file for text. */
export const MARKER = new Uint8Array([0x89, 0x46, 0x43, 0x50, 0x55, 0x0d, 0x0a, 0x1a])
export const FCPU_VERSION = 1
export const PART_HEADER_BYTES = 20

export interface FcpuContents extends RecordingHistory {
  exportTime: EpochMilliseconds
  evicted: number
  dropped: number
  /** What each segment holds, so that a reader can tell what it has lost. */
  segments: { events: number; start: EpochMilliseconds }[]
}

export interface SegmentLabel {
  index: number
  text: string
}
