import { Heap } from '../../model/heap'

export type Microseconds = number

export interface TrackSlot {
  pid: number
  tid: number
  start: Microseconds
  end: Microseconds
}

/** The tracks of one process of a trace. Slices on a track must nest, so what overlaps gets another track. */
export class Tracks {
  private readonly busy = new Heap<TrackSlot>((a, b) => a.end < b.end)
  private readonly free = new Heap<TrackSlot>((a, b) => a.tid < b.tid)
  private count = 0

  constructor(
    private readonly pid: number,
    private readonly name: string,
    private readonly emit: (event: object) => void,
  ) {}

  /** The topmost track that is free from `start` on. Starts need come only roughly in order. */
  take(start: Microseconds, end: Microseconds): TrackSlot {
    const { busy, free } = this
    for (let last = busy.peek(); last && last.end < start; last = busy.peek()) {
      busy.pop()
      free.push(last)
    }
    let last = free.pop()
    for (; last && last.end >= start; last = free.pop()) busy.push(last)
    const place = { pid: this.pid, tid: last?.tid ?? this.add(), start, end }
    busy.push(place)
    return place
  }

  private add(): number {
    const { pid, name } = this
    // Some viewers tell threads apart by their id alone.
    const tid = pid * 1_000_000 + ++this.count
    const describe = (what: string, args: object): void =>
      this.emit({ ph: 'M', cat: '__metadata', name: what, ts: 0, pid, tid, args })
    if (this.count === 1) describe('process_name', { name })
    describe('thread_name', { name: `${name} ${this.count}` })
    describe('thread_sort_index', { sort_index: this.count })
    return tid
  }
}
