import type { Milliseconds } from '../model/clock'

/** Lets a burst through at once, and then a fixed number each second. */
export class Allowance {
  private left: number
  private refilledAt = 0

  constructor(
    private readonly atOnce: number,
    private readonly perSecond: number,
  ) {
    this.left = atOnce
  }

  take(now: Milliseconds, amount = 1): boolean {
    this.left = Math.min(
      this.atOnce,
      this.left + (Math.max(0, now - this.refilledAt) * this.perSecond) / 1000,
    )
    this.refilledAt = now
    if (this.left < amount) return false
    this.left -= amount
    return true
  }
}
