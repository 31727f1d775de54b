/** The chance of a Student's t at least this far from 0, by the finite series for whole degrees of freedom. */
export function studentTwoSided(t: number, degrees: number): number {
  const angle = Math.atan(Math.abs(t) / Math.sqrt(degrees))
  const [sine, cosine] = [Math.sin(angle), Math.cos(angle)]
  const isOdd = degrees % 2 === 1
  let sum = 0
  let term = isOdd ? cosine : 1
  for (let power = isOdd ? 1 : 0; power <= degrees - 2; power += 2) {
    sum += term
    term *= (cosine * cosine * (power + 1)) / (power + 2)
  }
  return Math.max(0, 1 - (isOdd ? (2 / Math.PI) * (angle + sine * sum) : sine * sum))
}

/** With this many degrees of freedom t is as good as normal, and errs on the side of caution. */
export const normalTwoSided = (z: number): number => studentTwoSided(z, 2_000)

export interface Proportion {
  hits: number
  count: number
}

/** Fisher's exact test that two shares are the same: twice the smaller tail. */
export function fisherTwoSided(a: Proportion, b: Proportion): number {
  const hits = a.hits + b.hits
  const [least, most] = [Math.max(0, hits - b.count), Math.min(hits, a.count)]
  // The log of each split's chance, relative to the first: factorials themselves would overflow.
  const logs = [0]
  for (let own = least; own < most; own++) {
    const ratio = ((hits - own) * (a.count - own)) / ((own + 1) * (b.count - hits + own + 1))
    logs.push(logs[logs.length - 1] + Math.log(ratio))
  }
  const peak = logs.reduce((high, value) => Math.max(high, value))
  const weight = (part: number[]): number => part.reduce((sum, value) => sum + Math.exp(value - peak), 0)
  const seen = a.hits - least
  return Math.min(1, (2 * Math.min(weight(logs.slice(0, seen + 1)), weight(logs.slice(seen)))) / weight(logs))
}
