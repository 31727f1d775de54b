import { startJob } from '../../model/job'
import { Segment } from '../../recording/segment/segment'
import type { Parcel } from '../worker/protocol'

const EVENTS_PER_PAUSE = 256

/** Puts the events into the answer, in slices, so that the page runs on however many there are. */
export async function openParcel({ answer, lists, segments, latencies }: Parcel): Promise<unknown> {
  const job = startJob()
  let opened = 0
  let list = 0
  for (const data of segments) {
    const segment = new Segment(data)
    for (let index = 0; index < segment.count; index++) {
      const event = segment.event(index)
      if (event.latency === undefined && !Number.isNaN(latencies[opened])) event.latency = latencies[opened]
      while (lists[list].events.length === lists[list].count) list++
      lists[list].events.push(event)
      if (++opened % EVENTS_PER_PAUSE === 0) await job.pause(opened / latencies.length)
    }
  }
  return answer
}
