import { type Clock, type Milliseconds, realClock } from '../model/clock'
import { CancelledError } from '../model/errors'

/** Settles as `promise` does, or rejects as soon as the signal aborts. */
export function makeAbortable<Value>(promise: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  if (!signal) return promise
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new CancelledError('Operation was aborted', { cause: signal.reason }))
    if (signal.aborted) abort()
    else signal.addEventListener('abort', abort, { once: true })
    void promise.then(resolve, reject).then(() => signal.removeEventListener('abort', abort))
  })
}

/** Resolves after `delay`, or rejects as soon as the signal aborts. */
export function cancellableDelay(
  delay: Milliseconds,
  signal?: AbortSignal,
  clock: Clock = realClock,
): Promise<void> {
  let stopTimer: (() => void) | undefined
  const elapsed = new Promise<void>((resolve) => (stopTimer = clock.after(delay, resolve)))
  return makeAbortable(elapsed, signal).finally(stopTimer)
}
