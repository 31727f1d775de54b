import { isNamed } from '../../capture/watched-instruction'
import { messageOf } from '../../model/errors'
import type { WatchedRequest } from './watched-request'

export interface Fetched {
  request: WatchedRequest
  signal: AbortSignal | null | undefined
  gaveStream?: true
}

export async function followBody<Body>(
  fetched: Fetched,
  read: Promise<Body>,
  isReadable: boolean,
): Promise<Body> {
  let body: Body
  try {
    body = await read
  } catch (error) {
    rethrow(fetched, error)
  }
  fetched.request.bodyRead(isReadable ? body : undefined)
  fetched.request.wake()
  return body
}

export function rethrow({ request, signal }: Fetched, error: unknown): never {
  const message = messageOf(error)
  if (isNamed(signal?.aborted ? signal.reason : error, 'TimeoutError')) request.fail(message, 'timeout')
  else if (signal?.aborted || isNamed(error, 'AbortError')) request.fail(message, 'cancelled')
  else if (isNamed(error, 'SyntaxError')) request.fail(message, 'other', 'DECODE')
  else request.fail(message, 'network')
  request.wake()
  throw error
}
