// A loop may make thousands of writes, of which only the first few are recorded. The rest must cost little.
import type { Cause } from '../../capture/causes/cause'
import { context } from '../../capture/causes/context'
import type { Site, SiteId } from '../../capture/causes/sites'
import { isObject } from '../../capture/writes/differences'
import type { Place, WriteOrigin } from '../../capture/writes/place'
import { countSkipped } from '../../capture/writes/skipped'
import { entryOf } from '../../model/collections'

/** A write that was left out. It has no place if nothing that is recorded depends on it. */
interface Skipped {
  place: Place | undefined
  /** The last mark before it, which is the same each time that one line writes. */
  reached: SiteId | undefined
}

const MAX_BEFORE_FLOOD = 200
const MAX_REMEMBERED = 10_000

export class Flood {
  /** All the writes of one line share an origin, since reading the clock costs as much as a write. */
  readonly origins = new Map<Site, WriteOrigin>()
  /** The unmarked line that writes each key in each loop, since a stack costs far more than a write. */
  readonly lines = new Map<string, Site | undefined>()
  private readonly skipped = new Map<object, Map<unknown, Skipped>>()

  constructor(readonly cause: Cause | undefined) {}

  remember(target: object, key: unknown, write: Skipped): void {
    if (this.skipped.size >= MAX_REMEMBERED) return
    const ofTarget = entryOf(this.skipped, target, () => new Map<unknown, Skipped>())
    if (ofTarget.size < MAX_REMEMBERED) ofTarget.set(key, write)
  }

  /** Takes a write that is like one that was left out, and returns whether it did. */
  absorbs(target: object, key: unknown, value: unknown): boolean {
    const earlier = this.skipped.get(target)?.get(key)
    if (!earlier || earlier.reached !== context().reached || isObject(value)) return false
    if (earlier.place) return earlier.place.skipAgain(value)
    countSkipped('vue', 'writes')
    return true
  }
}

const current = { turn: -1, writes: 0, flood: undefined as Flood | undefined }

export function runningFlood(): Flood | undefined {
  const { turn, cause } = context()
  return turn === current.turn && cause === current.flood?.cause ? current.flood : undefined
}

/** Counts a write, and returns the flood that it is part of. A flood ends with the code that is running. */
export function floodNow(): Flood | undefined {
  const running = runningFlood()
  if (running) return running
  const { turn, cause } = context()
  if (turn !== current.turn) Object.assign(current, { turn, writes: 0, flood: undefined })
  if (++current.writes <= MAX_BEFORE_FLOOD) return undefined
  if (!current.flood) void endFlood()
  return (current.flood = new Flood(cause))
}

async function endFlood(): Promise<void> {
  await undefined
  Object.assign(current, { writes: 0, flood: undefined })
}
