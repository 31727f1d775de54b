/**
 * Numbers by text, for the tens of thousands of ids in a recording. It keeps hashes side by side, where a Map
 * visits each key that it compares: on a recording that has just been read, that is a cache miss apiece.
 */
export class TextIndex {
  size = 0
  /** A hash and then one more than the number, by open addressing. */
  private slots = new Int32Array(2 * 64)

  constructor(private readonly textOf: (number: number) => string) {}

  /** −1 if there is none. */
  find(text: string): number {
    return this.slots[this.slotOf(text, hashOf(text)) + 1] - 1
  }

  /** The text's number. One that has none is given `number`, which `textOf` must know from then on. */
  findOrAdd(text: string, number: number): number {
    const hash = hashOf(text)
    const slot = this.slotOf(text, hash)
    if (this.slots[slot + 1] > 0) return this.slots[slot + 1] - 1
    this.slots[slot] = hash
    this.slots[slot + 1] = number + 1
    if (++this.size * 4 > this.slots.length) this.grow()
    return number
  }

  private slotOf(text: string, hash: number): number {
    const { slots } = this
    const mask = slots.length - 2
    let slot = hash & mask
    while (slots[slot + 1] > 0 && (slots[slot] !== hash || this.textOf(slots[slot + 1] - 1) !== text)) {
      slot = (slot + 2) & mask
    }
    return slot
  }

  private grow(): void {
    const old = this.slots
    const slots = (this.slots = new Int32Array(old.length * 2))
    const mask = slots.length - 2
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue
      let slot = old[from] & mask
      while (slots[slot + 1] > 0) slot = (slot + 2) & mask
      slots[slot] = old[from]
      slots[slot + 1] = old[from + 1]
    }
  }
}

/** Unknown to whoever made a file, so that no choice of ids makes them all collide. */
const SEED = (Math.random() * 2 ** 32) | 0

function hashOf(text: string): number {
  let hash = SEED
  for (let index = 0; index < text.length; index++) {
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x9e3779b1)
    hash ^= hash >>> 15
  }
  return hash
}
