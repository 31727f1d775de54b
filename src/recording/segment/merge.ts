import { EventCopier } from './event-copier'
import { Segment } from './segment'

/**
 * Copies segments into one, in which they must fit. `keep` is asked about each event, by its index in the
 * sources laid end to end.
 */
export function mergeSegments(sources: readonly Segment[], keep?: (index: number) => boolean): Segment {
  const copier = new EventCopier()
  let first = 0
  for (const source of sources) {
    for (let index = 0; index < source.count; index++)
      if (!keep || keep(first + index)) copier.copy(source, index)
    first += source.count
  }
  return new Segment(copier.finish())
}
