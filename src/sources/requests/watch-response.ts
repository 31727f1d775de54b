// A response is followed through the app's own reads. We read only a clone, and only of an error or of a slow, unread
// body.
import type { Patches } from '../../capture/patches'
import type { Milliseconds } from '../../model/clock'
import { ownTimeout } from '../../model/own-timeout'
import { type Fetched, followBody } from './fetched'
import { followStream } from './follow-stream'

const WHOLE_BODY_READERS = ['json', 'text', 'arrayBuffer', 'blob', 'formData', 'bytes'] as const
const MAX_ERROR_CHARACTERS = 16_000
const LONGEST_ERROR_WAIT: Milliseconds = 300

/** Follows the bodies of the responses that are put in the map that it returns. */
export function watchResponses(patches: Patches): WeakMap<Response, Fetched> {
  const responses = new WeakMap<Response, Fetched>()
  const { prototype } = Response

  for (const reader of WHOLE_BODY_READERS) {
    if (!(reader in prototype)) continue
    const isReadable = reader === 'json' || reader === 'text'
    patches.around(prototype, reader, ({ self, proceed }) => {
      const fetched = responses.get(self)
      if (!fetched || self.bodyUsed) return proceed()
      fetched.request.startReading()
      return followBody(fetched, proceed(), isReadable) as never
    })
  }

  patches.around(prototype, 'clone', ({ self, proceed }) => {
    const clone = proceed()
    const fetched = responses.get(self)
    if (fetched) responses.set(clone, fetched)
    return clone
  })

  const body = Object.getOwnPropertyDescriptor(prototype, 'body')
  if (body?.get) {
    const { get: original } = body
    function get(this: Response): ReadableStream | null {
      const stream: ReadableStream | null = original.call(this)
      const fetched = patches.removed ? undefined : responses.get(this)
      if (stream && fetched) followStream(stream, fetched)
      return stream
    }
    Object.defineProperty(prototype, 'body', { get })
    patches.onRemove(() => {
      if (Object.getOwnPropertyDescriptor(prototype, 'body')?.get === get)
        Object.defineProperty(prototype, 'body', body)
    })
  }
  return responses
}

/** As much of a body as comes at once. Never rejects. */
export async function startOfBody(response: Response): Promise<string> {
  let text = ''
  try {
    const reader = response.clone().body?.getReader()
    if (!reader) return text
    const stop = (): void => void reader.cancel().catch(() => undefined)
    const timer = ownTimeout(stop, LONGEST_ERROR_WAIT)
    const decoder = new TextDecoder()
    while (text.length < MAX_ERROR_CHARACTERS) {
      const { value } = await reader.read()
      if (!value) break
      text += decoder.decode(value.subarray(0, 4 * MAX_ERROR_CHARACTERS), { stream: true })
    }
    clearTimeout(timer)
    stop()
  } catch {
    // The app meets the same break, if it reads the body.
  }
  return text
}
