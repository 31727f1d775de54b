const MULTIPLIERS = [0x9e3779b1, 0x85ebca77, 0xc2b2ae3d, 0x27d4eb2f]

/** Eight hex digits a word, never all zero. Web Crypto's hashes are asynchronous, and absent on plain HTTP. */
export function hexHash(text: string, words: 2 | 4): string {
  let id = ''
  for (let word = 0; word < words; word++) {
    const multiplier = MULTIPLIERS[word]
    let hash = multiplier ^ words
    for (let at = 0; at < text.length + 2; at++) {
      hash = Math.imul(hash ^ (text.charCodeAt(at) || 0), multiplier)
      hash ^= hash >>> 15
    }
    id += (hash >>> 0 || 1).toString(16).padStart(8, '0')
  }
  return id
}
