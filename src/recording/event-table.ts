import type { EpochMilliseconds } from '../model/clock'
import { MAX_SEGMENT_EVENTS, MAX_SEGMENT_SIZE } from './segment/format'
import { mergeSegments } from './segment/merge'
import type { Segment } from './segment/segment'
import { contains, type TimeRange } from './scope'

/** An event's place in the table, in order of arrival. Only eviction changes it. */
export type Position = number

const BATCHES_PER_MERGE = 32

/**
 * All events of a recording, as a list of segments. Small segments are merged as they pile up: first
 * batches into runs, then runs into a sealed segment that is never written again but for eviction.
 */
export class EventTable {
  /** Segments are never changed, only replaced, so storage can mirror this list by identity. */
  segments: readonly Segment[] = []
  length = 0
  bounds: TimeRange | null = null
  /** Set by `locate`. */
  index = 0

  private starts: Position[] = []
  private lastLocated = 0
  private firstUnsealed = 0
  private firstUnmerged = 0

  append(segment: Segment): void {
    const unsealed = this.segments.slice(this.firstUnsealed)
    const isLarge = !fitsInOne([segment, segment])
    if (isLarge || !fitsInOne([...unsealed, segment])) {
      this.mergeFrom(this.firstUnsealed)
      this.firstUnsealed = this.firstUnmerged
    } else if (this.segments.length - this.firstUnmerged >= BATCHES_PER_MERGE) {
      this.mergeFrom(this.firstUnmerged)
    }
    this.replace([...this.segments, segment])
    if (isLarge) this.firstUnsealed = this.firstUnmerged = this.segments.length
  }

  /** Drops the events that `doomed` marks with 1. */
  remove(doomed: Uint8Array): void {
    const kept: Segment[] = []
    let rewritten: Segment | undefined
    this.segments.forEach((segment, number) => {
      const marks = doomed.subarray(this.starts[number], this.starts[number] + segment.count)
      if (!marks.includes(0)) return
      if (!marks.includes(1)) {
        kept.push(segment)
        return
      }
      const survivors = mergeSegments([segment], (index) => marks[index] === 0)
      const previous = kept.at(-1)
      const joinsPrevious = previous && previous === rewritten && fitsInOne([previous, survivors])
      rewritten = joinsPrevious ? mergeSegments([...kept.splice(-1), survivors]) : survivors
      kept.push(rewritten)
    })
    this.replace(kept)
    this.firstUnsealed = this.firstUnmerged = kept.length
    while (this.firstUnsealed > 0 && fitsInOne(kept.slice(this.firstUnsealed - 1))) this.firstUnsealed--
  }

  /** Returns the segment that holds an event, and sets `index` to its place there. */
  locate(position: Position): Segment {
    const { starts, segments } = this
    let number = this.lastLocated
    if (position < starts[number] || position >= starts[number] + segments[number].count) {
      let high = starts.length - 1
      for (number = 0; number < high;) {
        const middle = (number + high + 1) >> 1
        if (starts[middle] <= position) number = middle
        else high = middle - 1
      }
      this.lastLocated = number
    }
    this.index = position - starts[number]
    return segments[number]
  }

  time(position: Position): EpochMilliseconds {
    return this.locate(position).columns.times[this.index]
  }

  eventType(position: Position): string {
    return this.locate(position).kindAt(this.index).type
  }

  field(position: Position, field: number): unknown {
    return this.locate(position).field(this.index, field)
  }

  /** Visits the segments that may hold events of the range, each with the position of its first event. */
  forEachSegment(range: TimeRange | undefined, visit: (segment: Segment, first: Position) => void): void {
    this.segments.forEach((segment, number) => {
      if (range && (segment.lastTime < range.start || segment.firstTime > range.end)) return
      visit(segment, this.starts[number])
    })
  }

  countIn(range: TimeRange): number {
    let count = 0
    this.forEachSegment(range, (segment) => {
      if (contains(range, segment.firstTime) && contains(range, segment.lastTime)) count += segment.count
      else for (const time of segment.columns.times) if (contains(range, time)) count++
    })
    return count
  }

  private mergeFrom(number: number): void {
    const tail = this.segments.slice(number)
    if (tail.length > 1) this.replace([...this.segments.slice(0, number), mergeSegments(tail)])
    this.firstUnmerged = this.segments.length
  }

  private replace(segments: Segment[]): void {
    const bounds = { start: Infinity, end: -Infinity }
    this.segments = segments
    this.starts = []
    this.length = this.lastLocated = 0
    for (const segment of segments) {
      this.starts.push(this.length)
      this.length += segment.count
      bounds.start = Math.min(bounds.start, segment.firstTime)
      bounds.end = Math.max(bounds.end, segment.lastTime)
    }
    this.bounds = this.length > 0 ? bounds : null
  }
}

function fitsInOne(segments: readonly Segment[]): boolean {
  let events = 0
  let size = 0
  for (const segment of segments) {
    events += segment.count
    size += segment.size
  }
  return events <= MAX_SEGMENT_EVENTS && size <= MAX_SEGMENT_SIZE
}
