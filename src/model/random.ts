/** Returns a number in [0, 1). */
export type Random = () => number

/** A counter passed through an integer hash: neighbouring seeds give unrelated streams. */
export function seededRandom(seed: number): Random {
  let counter = mix(seed)
  return () => mix((counter = (counter + 0x9e3779b9) | 0)) / 2 ** 32
}

function mix(value: number): number {
  value = Math.imul(value ^ (value >>> 16), 0x85ebca6b)
  value = Math.imul(value ^ (value >>> 13), 0xc2b2ae35)
  return (value ^ (value >>> 16)) >>> 0
}
