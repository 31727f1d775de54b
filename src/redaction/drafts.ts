import { entryOf } from '../model/collections'
import type { EpochMilliseconds } from '../model/clock'
import type { CopiedEvent } from '../model/events'
import { KnownSecrets } from './known-secrets'
import type { Draft } from './page-secrets'
import { placeOf, redactEvent } from './redact-event'
import { Redactor } from './redactor'

/**
 * Removes what was in a secret field before it was complete: from events of the time when it was there, and from
 * the places that it was written to. A quantity of `1` that comes after the password `1234` stays.
 */
export class DraftRemover {
  private drafts: readonly Draft[] = []
  private readonly places = new Set<string>()
  private readonly redactors = new Map<string, Redactor>()

  use(drafts: readonly Draft[]): void {
    this.drafts = drafts
    this.redactors.clear()
    if (drafts.length === 0) this.places.clear()
  }

  /** `redacted` is `event` without the secrets that are known for good. */
  removeFrom(event: CopiedEvent, redacted: CopiedEvent, time: EpochMilliseconds): CopiedEvent {
    if (this.drafts.length === 0) return redacted
    // The boxes of a code are written as the items of one list.
    const place = placeOf(event)?.replace(/\[\d+\]$/, '')
    const current = this.drafts.filter(({ from, until }) => from <= time && time <= until)
    if (current.length > 0) {
      redacted = this.without(current, redacted)
      if (place !== undefined && redacted !== event) this.places.add(place)
    }
    return place !== undefined && this.places.has(place) ? this.without(this.drafts, redacted) : redacted
  }

  private without(drafts: readonly Draft[], event: CopiedEvent): CopiedEvent {
    const values = drafts.map(({ value }) => value)
    const smallestNumber = placeOf(event) === undefined ? undefined : 0
    const create = (): Redactor => new Redactor({}, new KnownSecrets(values, smallestNumber))
    return redactEvent(event, entryOf(this.redactors, [smallestNumber, ...values].join('\0'), create))
  }
}
