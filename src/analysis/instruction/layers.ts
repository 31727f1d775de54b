import { overlap, type TimeRange } from '../../recording/scope'

export interface Showing<Layer> extends TimeRange {
  layer: Layer
}

/** What shows of layers that lie over each other, the last on top. In time order, and in time n log n. */
export function topmost<Layer extends TimeRange>(
  layers: readonly Layer[],
  within: TimeRange,
): Showing<Layer>[] {
  const visible = layers.filter(({ start, end }) => overlap(within, start, end) > 0)
  const clamp = (time: number): number => Math.max(within.start, Math.min(within.end, time))
  const cuts = Float64Array.from(
    new Set(visible.flatMap(({ start, end }) => [clamp(start), clamp(end)])),
  ).sort()
  const cutAt = new Map(Array.from(cuts, (time, index) => [time, index]))
  const owners = new Array<Layer | undefined>(cuts.length)

  // Each slice points at or towards the next one that no layer has taken.
  const next = Int32Array.from(cuts, (_, index) => index)
  function firstFree(slice: number): number {
    while (next[slice] !== slice) {
      next[slice] = next[next[slice]]
      slice = next[slice]
    }
    return slice
  }
  for (const layer of visible.toReversed()) {
    const last = cutAt.get(clamp(layer.end)) ?? 0
    for (let slice = firstFree(cutAt.get(clamp(layer.start)) ?? 0); slice < last; slice = firstFree(slice)) {
      owners[slice] = layer
      next[slice] = slice + 1
    }
  }

  const showing: Showing<Layer>[] = []
  owners.forEach((layer, slice) => {
    const previous = showing.at(-1)
    if (!layer) return
    if (previous?.layer === layer) previous.end = cuts[slice + 1]
    else showing.push({ layer, start: cuts[slice], end: cuts[slice + 1] })
  })
  return showing
}
