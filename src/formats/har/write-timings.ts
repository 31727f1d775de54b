import type { Milliseconds } from '../../model/clock'
import type { NetworkPhase } from '../../model/trace-event'
import { isReal } from '../../analysis/network/request-time'
import { phaseTime } from '../../recording/request-row'
import type { Exchange } from '../export/exchanges'
import { toMicrosecond } from '../export/units'

/**
 * `timings` must sum to `time`. What provoking or the main thread added is `blocked`, as is time that no phase
 * accounts for, unless nothing was seen before the body: that is `wait`.
 */
export function timingsOf({ attempt, start, end, traits }: Exchange): {
  time: Milliseconds
  timings: object
} {
  let left = Math.max(0, toMicrosecond(end - start))
  const claim = (wanted: Milliseconds): Milliseconds => {
    // Phases may overlap, and timings may not.
    const length = Math.max(0, Math.min(left, toMicrosecond(wanted)))
    left = toMicrosecond(left - length)
    return length
  }
  const take = (...phases: NetworkPhase[]): Milliseconds => {
    const lengths = phases.flatMap((phase) => (attempt && phaseTime(attempt, phase)) ?? [])
    return lengths.length === 0 ? -1 : claim(lengths.reduce((sum, part) => sum + part))
  }
  const isOnPage = attempt !== null && isReal(attempt)
  const provoked = claim(traits.provokedDelay ?? 0)
  const [queue, ssl, tcp, dns] = [take('QUEUE'), take('TLS'), take('CONNECT'), take('DNS')]
  const [sent, firstByte] = [take('SEND'), take('TTFB')]
  const mainThread = isOnPage ? Math.max(0, take('DISPATCH')) : 0
  const received = isOnPage ? take('READ', 'DECODE') : take('READ', 'DECODE', 'DISPATCH')
  const isWaiting = firstByte < 0 && (traits.unfinished || Math.max(queue, ssl, tcp, dns, sent) < 0)
  const isReading = firstByte >= 0 && traits.unfinished
  const unplaced = {
    'a delay that provoking added': provoked,
    "the reply's wait for the main thread": mainThread,
    'time in no recorded phase': isWaiting || isReading ? 0 : left,
  }
  const extra = toMicrosecond(sum(Object.values(unplaced)))
  const timings = {
    blocked: extra > 0 ? both(queue, extra) : queue,
    dns,
    connect: both(tcp, ssl),
    send: Math.max(0, sent),
    wait: isWaiting ? left : Math.max(0, firstByte),
    receive: Math.max(0, isReading ? both(received, left) : received),
  }
  const notes = Object.entries(unplaced).flatMap(([what, length]) =>
    length >= 1 ? `${Math.round(length)} ms of "blocked" is ${what}.` : [],
  )
  const comment = notes.join(' ') || undefined
  return { time: toMicrosecond(sum(Object.values(timings))), timings: { ...timings, ssl, comment } }
}

/** In these two, −1 is a phase that did not happen. */
const sum = (lengths: Milliseconds[]): Milliseconds =>
  lengths.reduce((total, one) => total + Math.max(0, one), 0)
const both = (a: Milliseconds, b: Milliseconds): Milliseconds =>
  a < 0 || b < 0 ? Math.max(a, b) : toMicrosecond(a + b)
