import type { Milliseconds } from '../../../model/clock'
import type { Random } from '../../../model/random'
import type { NetworkPhase } from '../../../model/trace-event'
import { NETWORK_PROFILES, type FaultRates, type NetworkProfile, type NetworkSettings } from './settings'

export class Conditions {
  readonly profile: NetworkProfile
  private readonly faults: FaultRates

  constructor(
    readonly settings: NetworkSettings,
    private readonly random: Random,
  ) {
    this.profile = resolveProfile(settings.profile)
    this.faults = { ...this.profile.faults, ...settings.faults }
  }

  strikes(fault: keyof FaultRates): boolean {
    return this.chance(this.faults[fault] ?? 0)
  }

  /** A log-normal delay around `median`, with the long tail if `phase` has it. */
  delay(median: Milliseconds, phase?: NetworkPhase): Milliseconds {
    const normal = Math.sqrt(-2 * Math.log(1 - this.random())) * Math.cos(2 * Math.PI * this.random())
    const tail = this.settings.longTail
    const extra =
      tail && tail.phase === phase && this.chance(tail.rate) ? tail.delay * (1 + this.random()) : 0
    return median * Math.exp(this.profile.jitter * normal) + extra
  }

  roundTrips(count: number, phase?: NetworkPhase): Milliseconds {
    return this.delay(count * this.profile.roundTrip, phase)
  }

  transfer(bytes: number, phase: NetworkPhase): Milliseconds {
    return this.delay((bytes * 8) / this.profile.kilobitsPerSecond, phase)
  }

  /** Spread out, so that requests that failed together do not come back together. */
  backoff(failedAttempts: number): Milliseconds {
    return this.settings.retry.backoff * 2 ** (failedAttempts - 1) * (0.75 + this.random() / 2)
  }

  private chance(rate: number): boolean {
    return rate > 0 && this.random() < rate
  }
}

function resolveProfile(profile: NetworkSettings['profile']): NetworkProfile {
  if (typeof profile !== 'string') return profile
  if (Object.hasOwn(NETWORK_PROFILES, profile)) return NETWORK_PROFILES[profile]
  const names = Object.keys(NETWORK_PROFILES).join(', ')
  throw new RangeError(`There is no network profile "${profile}". The profiles are: ${names}.`)
}
