import type { Fetched } from '../fetched'
import { type Provocation, PROVOKED_ERROR } from './provocation'

/** Stands in for the promise that `send` gives. */
export async function provokedFetch(
  { request, signal }: Fetched,
  provocation: Provocation,
  send: () => Promise<Response>,
): Promise<Response> {
  const response =
    provocation.mode === 'fail' ? errorResponse(request.description.url) : await request.send(send)
  request.headersSeen()
  signal?.throwIfAborted()
  await new Promise<void>((resolve, reject) => {
    const abort = (): void => reject(signal?.reason)
    const release = (): void => {
      signal?.removeEventListener('abort', abort)
      resolve()
    }
    signal?.addEventListener('abort', abort, { once: true })
    if (!provocation.hold(release)) release()
  })
  if (provocation.mode !== 'lose-reply') return response
  response.body?.cancel().catch(() => undefined)
  throw new TypeError('Failed to fetch')
}

function errorResponse(url: string): Response {
  const { status, statusText, type, body } = PROVOKED_ERROR
  const response = new Response(body, { status, statusText, headers: { 'Content-Type': type } })
  return Object.defineProperty(response, 'url', { value: url })
}
