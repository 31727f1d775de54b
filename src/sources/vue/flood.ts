// A loop may make thousands of writes, of which only the first few are recorded. The rest must cost little.
import type { Cause } from '../../capture/causes/cause'
import { context } from '../../capture/causes/context'
import type { Site } from '../../capture/causes/sites'
import type { WriteOrigin } from '../../capture/writes/place'

/** In a flood, all the writes of one line share an origin, since reading the clock costs as much as a write. */
type Flood = Map<Site, WriteOrigin>

const MAX_BEFORE_FLOOD = 200

const current = {
  turn: -1,
  writes: 0,
  cause: undefined as Cause | undefined,
  flood: undefined as Flood | undefined,
}

/** Counts a write, and returns the flood that it is part of. A flood ends with the code that is running. */
export function floodNow(): Flood | undefined {
  const { turn, cause } = context()
  if (current.flood && turn === current.turn && cause === current.cause) return current.flood
  if (turn !== current.turn) Object.assign(current, { turn, writes: 0, flood: undefined })
  if (++current.writes <= MAX_BEFORE_FLOOD) return undefined
  if (!current.flood) void endFlood()
  current.cause = cause
  return (current.flood = new Map())
}

async function endFlood(): Promise<void> {
  await undefined
  Object.assign(current, { writes: 0, flood: undefined })
}
