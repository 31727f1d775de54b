import { type EpochMilliseconds, type Milliseconds, realClock } from '../../model/clock'
import { trueTime } from '../../model/true-time'

/** This is above the coarsest timer of any browser's privacy mode. */
const DRIFT_TOLERANCE: Milliseconds = 500
const MAX_OPEN = 100_000
/** Network phases and echoes arrive after their instruction's end. */
const REMEMBERED_ENDED = 4_096

/**
 * Turns monotonic times into wall times. The offset follows the wall clock through jumps and sleep, but an
 * instruction keeps the offset that it began with, so that its durations stay true.
 */
export class WallAnchor {
  private offset: Milliseconds = 0
  private readonly open = new Set<string>()
  private readonly ended: string[] = []
  private endings = 0
  private earlierOffsets = new Map<string, Milliseconds>()

  /** Compares the two clocks, and anchors again if they have parted. */
  check(): void {
    const offset = trueTime.Date.now() - realClock.now()
    if (Math.abs(offset - this.offset) < DRIFT_TOLERANCE) return
    // A pause between the two readings looks like a jump, but does not repeat.
    if (Math.abs(trueTime.Date.now() - realClock.now() - offset) > DRIFT_TOLERANCE / 10) return
    const known = [...this.open, ...this.ended]
    this.earlierOffsets = new Map(known.map((id) => [id, this.earlierOffsets.get(id) ?? this.offset]))
    this.offset = offset
  }

  /** A quick look, given a fresh reading of the monotonic clock. */
  hasDrifted(at: EpochMilliseconds): boolean {
    return Math.abs(Date.now() - at - this.offset) >= DRIFT_TOLERANCE
  }

  offsetFor(eventType: string, instructionId: string): Milliseconds {
    switch (eventType) {
      case 'instruction.created':
        if (this.open.size >= MAX_OPEN) this.open.clear()
        this.open.add(instructionId)
        break
      case 'instruction.committed':
      case 'instruction.failed':
      case 'instruction.cancelled':
        this.open.delete(instructionId)
        this.ended[this.endings++ % REMEMBERED_ENDED] = instructionId
    }
    return this.offsetOf(instructionId)
  }

  offsetOf(instructionId: string): Milliseconds {
    return (this.earlierOffsets.size > 0 ? this.earlierOffsets.get(instructionId) : undefined) ?? this.offset
  }
}
