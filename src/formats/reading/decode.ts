import type { Bytes } from './file-bytes'
import type { Warnings } from './warnings'

const BYTE_ORDER_MARKS = new Map([
  [0xfffe, 'utf-16le'],
  [0xfeff, 'utf-16be'],
])

/** UTF-8, unless a byte order mark says UTF-16. */
export async function* decoded(pieces: AsyncGenerator<Bytes>, warnings: Warnings): AsyncGenerator<string> {
  let decoder: TextDecoder | undefined
  for await (const bytes of pieces) {
    decoder ??= new TextDecoder(BYTE_ORDER_MARKS.get((bytes[0] << 8) | bytes[1]), { fatal: true })
    let text: string
    try {
      text = decoder.decode(bytes, { stream: true })
    } catch {
      warnings.note(warnings.words.notUtf8)
      decoder = new TextDecoder(decoder.encoding)
      text = decoder.decode(bytes, { stream: true })
    }
    yield text
  }
}
