import {
  NetworkError,
  type TransportRequest,
  type TransportResponse,
} from '../../../capture/network/transport'
import { Attempt, type World } from './attempt'

const IDEMPOTENT_METHOD = /^(GET|HEAD|OPTIONS|TRACE|PUT|DELETE)$/i

/** Runs the attempts of one request, with retries and a hedge, until one answers or none may follow. */
export function runAttempts(world: World, request: TransportRequest): Promise<TransportResponse> {
  return new Promise((resolve, reject) => {
    const { signal, idempotent = IDEMPOTENT_METHOD.test(request.method) } = request
    const { retry, hedgeAfter } = world.conditions.settings
    const running = new Set<Attempt>()
    let started = 0
    let cancelTimer: (() => void) | undefined

    function launch(): Attempt {
      const attempt = new Attempt(world, request, ++started, onEnd)
      running.add(attempt)
      attempt.start()
      return attempt
    }

    function onEnd(attempt: Attempt, outcome: TransportResponse | NetworkError): void {
      running.delete(attempt)
      if (!(outcome instanceof NetworkError)) {
        stop()
        resolve(outcome)
      } else if (running.size > 0) {
        // The other attempt of a hedged pair may still answer.
      } else if (attempt.retryable && started < retry.attempts && (idempotent || !attempt.maybeSent)) {
        cancelTimer?.()
        cancelTimer = world.clock.after(world.conditions.backoff(started), launch)
      } else {
        stop()
        reject(outcome)
      }
    }

    function onAbort(): void {
      stop()
      reject(signal?.reason)
    }

    function stop(): void {
      signal?.removeEventListener('abort', onAbort)
      cancelTimer?.()
      // Newest first: a hedge that waits must not be handed the connection that its elder frees.
      for (const attempt of [...running].reverse()) attempt.cancel()
      running.clear()
    }

    signal?.throwIfAborted()
    const first = launch()
    signal?.addEventListener('abort', onAbort)
    if (idempotent && hedgeAfter !== undefined) {
      cancelTimer = world.clock.after(hedgeAfter, () => first.hasHeaders || launch())
    }
  })
}
