// A loop may make thousands of writes, of which only the first few are recorded. The rest must cost little.
import { context } from '../../capture/causes/context'
import type { Site } from '../../capture/causes/sites'
import type { WriteOrigin } from '../../capture/writes/place'

/** In a flood, all the writes of one line share an origin, since reading the clock costs as much as a write. */
type Flood = Map<Site, WriteOrigin>

const MAX_BEFORE_FLOOD = 200

const current = { turn: -1, writes: 0, flood: undefined as Flood | undefined }

/** Counts a write, and returns the flood that it is part of. A flood ends with the code that is running. */
export function floodNow(): Flood | undefined {
  if (current.flood) return current.flood
  const { turn } = context()
  if (turn !== current.turn) Object.assign(current, { turn, writes: 0 })
  if (++current.writes <= MAX_BEFORE_FLOOD) return undefined
  void endFlood()
  return (current.flood = new Map())
}

async function endFlood(): Promise<void> {
  await undefined
  Object.assign(current, { writes: 0, flood: undefined })
}
