import type { TimeRange } from '../../recording/scope'
import { formatDateTime, formatTime } from '../../ui/format'

const LABEL_PX = 104
const DAY_MS = 86_400_000
const CLOCK_STEPS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 10_800, 21_600, 43_200].map(
  (seconds) => seconds * 1000,
)

function stepOf(least: number): number {
  const unit = least > CLOCK_STEPS[CLOCK_STEPS.length - 1] ? DAY_MS : 1
  if (unit === 1 && least > 500) return CLOCK_STEPS.find((step) => step >= least) ?? DAY_MS
  const power = 10 ** Math.floor(Math.log10(least / unit))
  return ([1, 2, 5].find((factor) => factor * power * unit >= least) ?? 10) * power * unit
}

/** 14:03:07.412, with as many decimals of a second as `decimals`, up to six. */
export function formatInstant(time: number, decimals = 3): string {
  const microseconds = Math.round((time - Math.floor(time / 1000) * 1000) * 1000)
  const seconds = formatTime(Math.floor(time / 1000) * 1000 + (microseconds === 1e6 ? 1000 : 0))
  return decimals > 0
    ? `${seconds}.${String(microseconds % 1e6)
        .padStart(6, '0')
        .slice(0, decimals)}`
    : seconds
}

/** Round times of the local clock, as many as have room for their labels. */
export function ticksOf({ start, end }: TimeRange, width: number): { time: number; label: string }[] {
  if (!(width > 0 && end > start)) return []
  const step = stepOf(((end - start) * LABEL_PX) / width)
  const decimals = Math.ceil(3 - Math.log10(step) - 1e-9)
  const zone = step < 1000 ? 0 : new Date(start).getTimezoneOffset() * 60_000
  const first = Math.ceil((start - zone) / step)
  return Array.from({ length: Math.max(0, Math.floor((end - zone) / step) - first + 1) }, (_, index) => {
    const time = (first + index) * step + zone
    return { time, label: step >= DAY_MS ? formatDateTime(time).slice(0, -9) : formatInstant(time, decimals) }
  })
}
