import { headerOf, type SegmentData } from './format'

/** Each step is reversible, so a change to any one word or character always shows. It is part of the format. */
export function checksumOf({ buffer, text }: SegmentData): number {
  const words = new Int32Array(buffer, 0, buffer.byteLength >> 2)
  let sum = buffer.byteLength
  for (let index = 0; index < words.length; index++) sum = mix(sum, words[index])
  for (const byte of new Uint8Array(buffer, words.byteLength)) sum = mix(sum, byte)
  // Version 1 took one character a step.
  const grouped = headerOf(buffer).version === 1 ? 0 : text.length & ~3
  const pairAt = (index: number): number => text.charCodeAt(index) | (text.charCodeAt(index + 1) << 16)
  for (let index = 0; index < grouped; index += 4) sum = mix(sum, mix(pairAt(index), 0) ^ pairAt(index + 2))
  for (let index = grouped; index < text.length; index++) sum = mix(sum, text.charCodeAt(index))
  return sum
}

function mix(sum: number, word: number): number {
  return Math.imul(((sum << 5) | (sum >>> 27)) ^ word, 0x9e3779b1)
}
