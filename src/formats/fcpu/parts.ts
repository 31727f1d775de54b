import type { Words } from '../messages'
import type { Bytes } from '../reading/file-bytes'
import { ImportError, LimitError, LIMITS } from '../reading/limits'
import { FCPU_VERSION, MARKER, PART_HEADER_BYTES } from './fcpu-file'

export interface FcpuPart {
  json: unknown
  buffer: ArrayBuffer
}

/** Deflate cannot pack tighter than this. */
const BEST_RATIO = 1_032
const INFLATE_BYTES = 1 << 16

export async function packPart({ json, buffer }: FcpuPart): Promise<{ part: Blob; unpacked: number }> {
  const text = new TextEncoder().encode(JSON.stringify(json))
  const { readable, writable } = new CompressionStream('gzip')
  const packing = new Response(readable).arrayBuffer()
  const writer = writable.getWriter()
  for (const piece of [Uint32Array.of(text.length).buffer, text, buffer]) {
    if (piece.byteLength > 0) await writer.write(piece instanceof ArrayBuffer ? new Uint8Array(piece) : piece)
  }
  await writer.close()
  const data = await packing
  const unpacked = 4 + text.length + buffer.byteLength
  const version = Uint16Array.of(FCPU_VERSION, ~FCPU_VERSION)
  return { part: new Blob([MARKER, version, Uint32Array.of(data.byteLength, unpacked), data]), unpacked }
}

export function indexOfMarker(bytes: Uint8Array, from = 0): number {
  for (let at = bytes.indexOf(MARKER[0], from); at >= 0; at = bytes.indexOf(MARKER[0], at + 1)) {
    if (bytes[at + 1] === MARKER[1] && MARKER.every((byte, index) => bytes[at + index] === byte)) return at
  }
  return -1
}

/** Cuts a file before each marker. No length is trusted for this, so damage cannot reach past its part. */
export async function* cutAtMarkers(pieces: AsyncGenerator<Bytes>): AsyncGenerator<Bytes> {
  let held: Bytes[] = []
  // The end of the last piece, in which a marker may begin.
  let tail: Bytes = new Uint8Array()
  for await (const piece of pieces) {
    const bytes = joined([tail, piece])
    let start = 0
    for (let at = indexOfMarker(bytes); at >= 0; at = indexOfMarker(bytes, at + 1)) {
      const part = joined([...held, bytes.subarray(start, at)])
      if (part.length > 0) yield part
      held = []
      start = at
    }
    const end = Math.max(start, bytes.length - MARKER.length + 1)
    held.push(bytes.subarray(start, end))
    tail = bytes.subarray(end)
  }
  yield joined([...held, tail])
}

function joined(pieces: Bytes[]): Bytes {
  const whole = new Uint8Array(pieces.reduce((sum, { length }) => sum + length, 0))
  let offset = 0
  for (const piece of pieces) {
    whole.set(piece, offset)
    offset += piece.length
  }
  return whole
}

export class PartReader {
  private unpackedBytes = 0

  constructor(private readonly words: Words) {}

  /** Throws if the part is of a newer version or takes the file past its limit. */
  async unpack(bytes: Bytes): Promise<FcpuPart | 'damaged' | 'cut-off'> {
    if (bytes.length < PART_HEADER_BYTES) return 'cut-off'
    const header = new DataView(bytes.buffer, bytes.byteOffset + MARKER.length)
    const version = header.getUint16(0, true)
    if (indexOfMarker(bytes.subarray(0, MARKER.length)) < 0) return 'damaged'
    if ((version ^ header.getUint16(2, true)) !== 0xffff || version === 0) return 'damaged'
    if (version > FCPU_VERSION) throw new ImportError(this.words.newerVersion(version, FCPU_VERSION))
    const [packed, unpacked] = [header.getUint32(4, true), header.getUint32(8, true)]
    if (packed > bytes.length - PART_HEADER_BYTES) return 'cut-off'
    if (unpacked > packed * BEST_RATIO) return 'damaged'
    try {
      const content = await this.inflate(bytes.subarray(PART_HEADER_BYTES).subarray(0, packed), unpacked)
      const end = 4 + new DataView(content.buffer).getUint32(0, true)
      const json: unknown = JSON.parse(new TextDecoder().decode(content.subarray(4, end)))
      return { json, buffer: content.buffer.slice(end) }
    } catch (error) {
      if (error instanceof LimitError) throw error
      return 'damaged'
    }
  }

  /** Memory is taken for what really comes out, not for what the header claims. */
  private async inflate(data: Bytes, expected: number): Promise<Bytes> {
    const output: Bytes[] = []
    let [read, length] = [0, 0]
    const input = new ReadableStream<BufferSource>({
      pull(controller) {
        if (read < data.length) controller.enqueue(data.subarray(read, (read += INFLATE_BYTES)))
        else controller.close()
      },
    })
    const write = (piece: Bytes): void => {
      output.push(piece)
      if ((this.unpackedBytes += piece.length) > LIMITS.fileBytes)
        throw new LimitError(this.words, 'fileBytes')
      if ((length += piece.length) > expected) throw new RangeError('The part is longer than it says.')
    }
    await input.pipeThrough(new DecompressionStream('gzip')).pipeTo(new WritableStream({ write }))
    if (length < expected) throw new RangeError('The part is shorter than it says.')
    return joined(output)
  }
}
