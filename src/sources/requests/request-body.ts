import { describeOpaque } from '../../capture/host-values'
import { nextId } from '../../capture/page-log'

/** The body of a `Request` that was made before watching began. */
export const UNSEEN_BODY = /* @__PURE__ */ Symbol('unseen body')

export interface RequestBody {
  /** What is recorded: text, a form's fields, or words for what cannot be read. */
  shown: unknown
  /** Equal for equal bodies. Absent where that cannot be told. */
  identity?: string
}

const MAX_FIELDS = 200
const MAX_REMEMBERED = 500
const MAX_CHARACTERS = 4_000_000

const blobIds = /* @__PURE__ */ new WeakMap<Blob, string>()
const digests = /* @__PURE__ */ new Map<string, string>()
let characters = 0

export function requestBodyOf(body: unknown): RequestBody {
  if (body === undefined || body === null) return { shown: undefined, identity: '' }
  if (typeof body === 'string') return { shown: body, identity: body }
  if (body instanceof URLSearchParams) return requestBodyOf(String(body))
  if (body instanceof FormData) return formOf(body)
  if (typeof body !== 'object') return { shown: undefined }
  const shown = describeOpaque(body) ?? '[Object]'
  return { shown, identity: body instanceof Blob ? idOf(body) : undefined }
}

function formOf(form: FormData): RequestBody {
  const entries = [...form]
  const shown: Record<string, unknown> = Object.create(null)
  for (const [name, value] of entries.slice(0, MAX_FIELDS)) {
    const text = typeof value === 'string' ? value : describeOpaque(value)
    shown[name] = name in shown ? [shown[name], text].flat() : text
  }
  // A file field left empty gives a new, empty file each time.
  const identity = JSON.stringify(entries, (_, value) => (value instanceof Blob ? idOf(value) : value))
  return { shown: { ...shown }, identity }
}

/** A blob cannot be read at once, but it cannot change either. */
function idOf(blob: Blob): string {
  if (blob.size === 0) return ''
  if (!blobIds.has(blob)) blobIds.set(blob, `\0${nextId()}`)
  return blobIds.get(blob) as string
}

/**
 * Numbers each body that differs from the recent ones. Unlike a hash, the number tells nothing of the body,
 * however short that is, and two bodies never share one.
 */
export function digestOf(identity: string): string {
  const digest = digests.get(identity) ?? nextId()
  if (!digests.delete(identity)) characters += identity.length
  digests.set(identity, digest)
  for (const oldest of digests.keys()) {
    if (digests.size <= 2 || (digests.size <= MAX_REMEMBERED && characters <= MAX_CHARACTERS)) break
    digests.delete(oldest)
    characters -= oldest.length
  }
  return digest
}
