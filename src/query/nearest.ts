const LONGEST_COMPARED = 40

/** The candidate that takes the fewest edits to reach; one that the word begins is nearest of all. */
export function nearest(word: string, candidates: readonly string[]): string {
  const typed = word.slice(0, LONGEST_COMPARED).toLowerCase()
  const distances = candidates.map((candidate) => {
    const lowered = candidate.toLowerCase()
    return typed.length > 1 && (lowered.startsWith(typed) || lowered.endsWith(`.${typed}`))
      ? 0
      : editDistance(typed, lowered)
  })
  return candidates[distances.indexOf(Math.min(...distances))]
}

/** Swapping two neighbours counts as one edit. */
function editDistance(a: string, b: string): number {
  const table = [Array.from({ length: b.length + 1 }, (_, column) => column)]
  for (let row = 1; row <= a.length; row++) {
    table[row] = [row]
    for (let column = 1; column <= b.length; column++) {
      const isSwap = row > 1 && column > 1 && a[row - 1] === b[column - 2] && a[row - 2] === b[column - 1]
      table[row][column] = Math.min(
        table[row - 1][column] + 1,
        table[row][column - 1] + 1,
        table[row - 1][column - 1] + (a[row - 1] === b[column - 1] ? 0 : 1),
        isSwap ? table[row - 2][column - 2] + 1 : Infinity,
      )
    }
  }
  return table[a.length][b.length]
}
