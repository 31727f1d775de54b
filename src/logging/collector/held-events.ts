import type { EpochMilliseconds } from '../../model/clock'
import type { OwnedDraft } from '../../capture/event-sink'
import { NOT_PLAIN, plainCopy } from '../segment/plain-copy'

/** More than a batch of an app that is not in a burst. */
const MOST_HELD = 200

/** Events that nobody else can change any more, and that so can wait to be encoded together. */
export class HeldEvents {
  private events: OwnedDraft[] = []
  private times: EpochMilliseconds[] = []
  private released = 0

  get count(): number {
    return this.events.length - this.released
  }

  /** False if it must be encoded now. */
  hold(event: OwnedDraft, time: EpochMilliseconds): boolean {
    if (this.events.length >= MOST_HELD) return false
    if (mayHoldAppValues(event.eventType)) {
      const payload = plainCopy(event.payload)
      if (payload === NOT_PLAIN) return false
      event.payload = payload as OwnedDraft['payload']
    }
    this.events.push(event)
    this.times.push(time)
    return true
  }

  release(encode: (event: OwnedDraft, time: EpochMilliseconds) => void): void {
    if (this.events.length === 0) return
    // If `encode` cannot even be called, as at the end of the stack, the rest go on waiting.
    for (; this.released < this.events.length; this.released++)
      encode(this.events[this.released], this.times[this.released])
    this.events = []
    this.times = []
    this.released = 0
  }
}

/** The others' payloads are made of the source's own objects. */
function mayHoldAppValues(eventType: OwnedDraft['eventType']): boolean {
  switch (eventType) {
    case 'network.phase':
    case 'instruction.issued':
    case 'instruction.executing':
    case 'instruction.responded':
    case 'interrupt.registered':
    case 'network.response_received':
    case 'scheduler.instruction_queued':
    case 'scheduler.instruction_dequeued':
    case 'scheduler.conflict_detected':
      return false
    default:
      return true
  }
}
