import { nextTask } from './next-task'

/** The handle of long work, which calls `await job.pause(fraction)` every few thousand steps. */
export interface Job {
  /** Reports progress from 0 to 1, lets other work run if it is due, and throws once cancelled. */
  pause(fraction: number): Promise<void>
}

const SLICE_MS = 20

export function startJob(
  options: { signal?: AbortSignal; onProgress?: (fraction: number) => void } = {},
): Job {
  let sliceEnd = performance.now() + SLICE_MS
  return {
    async pause(fraction) {
      if (performance.now() >= sliceEnd) {
        options.onProgress?.(fraction)
        await nextTask()
        sliceEnd = performance.now() + SLICE_MS
      }
      options.signal?.throwIfAborted()
    },
  }
}

/** The job of one step of a longer job, in which it takes the progress from `from` to `to`. */
export function partOf(job: Job, from: number, to: number): Job {
  return { pause: (fraction) => job.pause(from + fraction * (to - from)) }
}
