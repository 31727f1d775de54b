import type { Clock, Milliseconds } from '../../model/clock'
import type { TraceEvent } from '../../model/trace-event'
import { traceEventOf } from '../event-draft'
import type { AttemptFacts, Edge } from '../sink'
import type { TraceListener, TraceSubscription } from './transport'

/** Events wait, so that one task delivers many: each costs a fraction of what it would alone. */
const DELIVERY_DELAY: Milliseconds = 50

/** The recorder's listener has `onEdge`, which is cheap enough to call at once, with no event built for it. */
export type EdgeListener = TraceListener & {
  onEdge?(attempt: AttemptFacts, edge: Edge, owner: unknown): void
}

/** Holds one listener's events until a later task, so that no listener runs inside the engine. */
export class TraceRing implements TraceSubscription {
  droppedCount = 0
  readonly #events: (TraceEvent | undefined)[] = []
  readonly #owners: unknown[] = []
  readonly #capacity: number
  readonly #clock: Clock
  readonly #onClose: () => void
  #listener: EdgeListener | undefined
  #head = 0
  #size = 0
  #cancelDelivery: (() => void) | undefined

  constructor(listener: TraceListener, capacity: number, clock: Clock, onClose: () => void) {
    if (!Number.isInteger(capacity) || capacity < 1) {
      throw new RangeError(`A trace's capacity must be a whole number above 0, not ${capacity}.`)
    }
    this.#listener = listener
    this.#capacity = capacity
    this.#clock = clock
    this.#onClose = onClose
  }

  push(attempt: AttemptFacts, edge: Edge, owner: unknown): void {
    if (this.#listener?.onEdge) return this.#listener.onEdge(attempt, edge, owner)
    const slot = (this.#head + this.#size) % this.#capacity
    this.#events[slot] = traceEventOf(attempt, edge)
    this.#owners[slot] = owner
    if (this.#size === this.#capacity) {
      this.#head = (slot + 1) % this.#capacity
      this.droppedCount++
      return
    }
    const fillingUp = ++this.#size === this.#capacity >> 1
    if (this.#cancelDelivery && !fillingUp) return
    this.#cancelDelivery?.()
    this.#cancelDelivery = this.#clock.after(fillingUp ? 0 : DELIVERY_DELAY, () => this.flush())
  }

  flush(): void {
    this.#cancelDelivery?.()
    this.#cancelDelivery = undefined
    // What the listener itself causes waits for the next delivery.
    for (let left = this.#size; left > 0 && this.#size > 0; left--) {
      const slot = this.#head
      const event = this.#events[slot] as TraceEvent
      const owner = this.#owners[slot]
      this.#events[slot] = this.#owners[slot] = undefined
      // Starting over when empty keeps a large ring as small as its longest backlog.
      this.#head = --this.#size === 0 ? 0 : (slot + 1) % this.#capacity
      try {
        this.#listener?.(event, owner)
      } catch (error) {
        this.close()
        console.error('[frontcpu] A trace listener threw and was removed.', error)
      }
    }
  }

  close(): void {
    this.#cancelDelivery?.()
    this.#listener = undefined
    this.#size = this.#events.length = this.#owners.length = 0
    this.#onClose()
  }
}
