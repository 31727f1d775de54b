import type { Milliseconds } from '../model/clock'
import { pageWide } from '../model/page-wide'
import { LONG_SECRET } from './known-secrets'

const MAX_KEPT = 300
const MAX_BODIES = 100
/** Long enough for a debounced or rate-limited write of what had been typed so far. */
const PREFIX_LIFETIME: Milliseconds = 10_000

/** With when each was last seen, oldest first. Those from password fields are kept apart, so that no flood ousts them. */
const secrets = /* @__PURE__ */ pageWide('secrets', () => ({
  typed: new Map<string, Milliseconds>(),
  seen: new Map<string, Milliseconds>(),
}))

/** Bodies that the app has read since the last batch. They are not recorded, but may name a token that is. */
export const replyBodies = /* @__PURE__ */ pageWide('reply-bodies', (): unknown[] => [])

export function noteReplyBody(body: unknown): void {
  const bodies = replyBodies()
  if (bodies.length < MAX_BODIES) bodies.push(body)
}

export function noteSecret(value: string, how: 'typed' | 'seen'): void {
  const values = secrets()[how]
  if (!value) return
  values.delete(value)
  values.set(value, performance.now())
  if (values.size > MAX_KEPT) values.delete(values.keys().next().value as string)
}

/** All that this page knows to be secret. The first keystrokes of a password, which may be `1`, are soon forgotten. */
export function pageSecrets(): string[] {
  const { typed, seen } = secrets()
  if (typed.size + seen.size === 0) return []
  const all = [...typed.keys(), ...seen.keys()]
  const expired = performance.now() - PREFIX_LIFETIME
  for (const values of [typed, seen]) {
    for (const [value, at] of values) {
      if (value.length >= LONG_SECRET || at > expired) continue
      if (all.some((other) => other.length > value.length && other.startsWith(value))) values.delete(value)
    }
  }
  return all
}
