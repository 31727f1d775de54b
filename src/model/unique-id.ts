/** With no vowel, and none of the letters of `pw`, `jwt` or `cvc`, an id cannot spell a name that redaction looks for. */
const ALPHABET = '0123456789bdfghlmnqrz'

/** Not from `Math.random`, which an app or a test may seed, nor `crypto.randomUUID`, which plain http lacks. */
function randomText(length: number, seeded?: () => number): string {
  const numbers = crypto.getRandomValues(new Uint32Array(length))
  return Array.from(
    numbers,
    (number) => ALPHABET[(seeded ? Math.floor(seeded() * 2 ** 32) : number) % ALPHABET.length],
  ).join('')
}

export function uniqueId(): string {
  return randomText(15)
}

/** For ids that are this and a serial number. */
export function newIdPrefix(seeded?: () => number): string {
  return `${randomText(8, seeded)}-`
}
