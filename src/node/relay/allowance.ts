/** A limit on a rate: it fills at `perSecond`, up to `burst`. */
export class Allowance {
  private left: number
  private at = performance.now()

  constructor(
    private readonly perSecond: number,
    private readonly burst: number,
  ) {
    this.left = burst
  }

  /** False if there is not that much, and then it takes nothing. */
  take(amount = 1): boolean {
    const now = performance.now()
    this.left = Math.min(this.burst, this.left + ((now - this.at) / 1000) * this.perSecond)
    this.at = now
    if (this.left < amount) return false
    this.left -= amount
    return true
  }
}
