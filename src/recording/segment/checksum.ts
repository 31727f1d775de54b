import { headerOf, type SegmentData } from './format'

/** Each step is reversible, so a change to any one word or character always shows. It is part of the format. */
export function checksumOf({ buffer, text }: SegmentData): number {
  const words = new Int32Array(buffer, 0, buffer.byteLength >> 2)
  const rest = Int32Array.from(new Uint8Array(buffer, words.byteLength))
  const sum = mixWords(mixWords(buffer.byteLength, words), rest)
  // Version 1 took one character a step.
  const grouped = headerOf(buffer).version === 1 ? 0 : text.length & ~3
  return mixCharacters(mixFours(sum, text, grouped), text, grouped)
}

// Each loop has a function to itself: code after a long loop makes the engine throw its compiled form away.

function mixWords(sum: number, words: Int32Array): number {
  for (let index = 0; index < words.length; index++) sum = mix(sum, words[index])
  return sum
}

function mixFours(sum: number, text: string, length: number): number {
  for (let index = 0; index < length; index += 4) {
    const first = text.charCodeAt(index) | (text.charCodeAt(index + 1) << 16)
    const second = text.charCodeAt(index + 2) | (text.charCodeAt(index + 3) << 16)
    sum = mix(sum, mix(first, 0) ^ second)
  }
  return sum
}

function mixCharacters(sum: number, text: string, from: number): number {
  for (let index = from; index < text.length; index++) sum = mix(sum, text.charCodeAt(index))
  return sum
}

function mix(sum: number, word: number): number {
  return Math.imul(((sum << 5) | (sum >>> 27)) ^ word, 0x9e3779b1)
}
