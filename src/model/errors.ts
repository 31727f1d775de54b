import type { ReasonClass } from './events'

/** The server answered with a status of 400 or more. */
export class HttpError extends Error {
  override readonly name = 'HttpError'

  constructor(
    readonly status: number,
    readonly body: unknown,
  ) {
    const { error, message = error } = Object(body) as { error?: unknown; message?: unknown }
    super(typeof message === 'string' ? `HTTP ${status}: ${message}` : `HTTP ${status}`)
  }
}

export class TimeoutError extends Error {
  override readonly name = 'TimeoutError'
}

export class CancelledError extends Error {
  override readonly name = 'CancelledError'
}

export interface Abandonment {
  error: unknown
  /** This is absent where the error itself tells its class. */
  reasonClass?: ReasonClass
  supersededBy?: string
}

/** Where HTTP clients put the status on their errors. */
export function statusOf(error: unknown): number | undefined {
  const { response, status = response?.status } = Object(error) as {
    status?: unknown
    response?: { status?: unknown }
  }
  return typeof status === 'number' && status >= 400 ? status : undefined
}

export function messageOf(error: unknown): string {
  try {
    const { message } = Object(error) as { message?: unknown }
    return typeof message === 'string' && message ? message : String(error)
  } catch {
    return 'An error that cannot be printed'
  }
}

export const firstLineOf = (error: unknown): string => messageOf(error).split('\n')[0]

export function asError(error: unknown): Error {
  return error instanceof Error ? error : new Error(messageOf(error), { cause: error })
}

/** Runs an app's callback whose failure has nobody to go to. Returns the error, having printed it. */
export function guarded(what: string, callback: () => unknown): Error | undefined {
  const print = (error: unknown): void => console.error(`[frontcpu] ${what} threw:`, error)
  try {
    const returned = callback()
    if (isThenable(returned)) returned.then(undefined, print)
    return undefined
  } catch (error) {
    print(error)
    return asError(error)
  }
}

export function isThenable(value: unknown): value is PromiseLike<unknown> {
  return typeof (value as PromiseLike<unknown> | undefined)?.then === 'function'
}
