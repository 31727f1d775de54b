// The values that this page knows to be secret. They are kept in memory only, and go to the worker with each batch.
import { type EpochMilliseconds, type Milliseconds, realClock } from '../model/clock'
import { pageWide } from '../model/page-wide'
import { isDistinctive, MIN_SECRET } from './names'
import type { RedactionRules } from './rules'

const MAX_KEPT = 300
/** A place that took a draft still has it as its `before` when it is next written. */
const DRAFT_LIFETIME: Milliseconds = 300_000
/** Long enough for a debounced write. A value that stays in its field is a known secret anyway. */
const MAX_DRAFT_TIME: Milliseconds = 10_000

/** What a secret field held for a while. It may be as short as `1`, so it is secret only during that time. */
export interface Draft {
  value: string
  from: EpochMilliseconds
  until: EpochMilliseconds
}

/** `held` were typed, stored or given at a sign-in. They are kept apart, so that no flood of `seen` ones ousts them. */
export const pageKnowledge = /* @__PURE__ */ pageWide('known-secrets', () => ({
  held: new Set<string>(),
  seen: new Set<string>(),
  /** The latest draft of each field. */
  latest: new Set<Draft>(),
  drafts: new Set<Draft>(),
  unread: [] as (() => void)[],
  rules: undefined as RedactionRules | undefined,
}))

function addNewest<Item>(items: Set<Item>, item: Item): void {
  items.delete(item)
  items.add(item)
  if (items.size > MAX_KEPT) items.delete(items.values().next().value as Item)
}

export function noteSecret(value: string, how: 'held' | 'seen'): void {
  const { seen, [how]: values } = pageKnowledge()
  // Typing into a place with a secret's name makes each prefix seen in turn.
  for (let end = 1; end < value.length && !isDistinctive(value.slice(0, end)); end++)
    seen.delete(value.slice(0, end))
  addNewest(values, value)
}

/** Replies are searched together, while that code is warm, and not on each request's own path. */
export function withBatch(learn: () => void): void {
  if (pageKnowledge().unread.push(learn) >= MAX_KEPT) learnUnread()
}

function learnUnread(): void {
  for (const learn of pageKnowledge().unread.splice(0)) {
    try {
      learn()
    } catch {
      // The app has since put a proxy into the reply, and it throws.
    }
  }
}

/** A field holds `value` now, in place of `previous`. */
export function noteDraft(value: string, previous: Draft | undefined): Draft {
  const { latest, drafts } = pageKnowledge()
  const from = realClock.now()
  const draft = { value, from, until: from + MAX_DRAFT_TIME }
  if (previous && latest.delete(previous)) previous.until = Math.min(previous.until, from)
  if (value) for (const kept of [latest, drafts]) addNewest(kept, draft)
  return draft
}

/** Those that are secret wherever and whenever they stand. */
export function pageSecrets(): string[] {
  learnUnread()
  const { held, seen, latest, drafts } = pageKnowledge()
  const typed = [...latest].filter(({ value }) => value.length >= MIN_SECRET)
  const telling = [...drafts].filter(({ value }) => isDistinctive(value))
  return [...held, ...seen, ...[...typed, ...telling].map(({ value }) => value)]
}

/** `offset` turns their times into those of the events. */
export function pageDrafts(offset: Milliseconds): Draft[] {
  const { drafts } = pageKnowledge()
  for (const draft of drafts) if (realClock.now() - draft.until > DRAFT_LIFETIME) drafts.delete(draft)
  return [...drafts].map(({ value, from, until }) => ({ value, from: from + offset, until: until + offset }))
}
