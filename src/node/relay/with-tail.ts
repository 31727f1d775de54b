import { hasArrived } from '../../logging/relay/lost-ends'
import type { Tail } from '../../logging/relay/wire'
import type { Manifest, PageProgress, Revision } from '../../logging/storage/storage'
import { withSegments } from '../../logging/storage/stored-segment'
import { Ledger } from '../../logging/worker/ledger'
import type { Segment } from '../../recording/segment/segment'

const MAX_PAGES = 16
const WITH_TAIL = ' and its tail'

/** Adds what a page has said itself. Its browser may later send the same events, and its copy then replaces this. */
export function withTail(before: Manifest, tail: Tail, sent: Map<string, Segment>): Revision {
  const { page, sentAt: time, isGone } = tail
  const manifest = { ...before }
  const events = tail.events > page.since ? tail.events : 0
  manifest.progress = [
    ...(before.progress ?? []).filter((other) => other.page !== page.id),
    { page: page.id, startedAt: page.startedAt, events, time, isGone },
  ]
    .sort((a, b) => a.startedAt - b.startedAt)
    .slice(-MAX_PAGES)
  if (tail.batches.length === 0) return { manifest }
  const ledger = new Ledger(manifest.received, manifest)
  const segments = tail.batches.flatMap(
    (batch, index) => ledger.admit(page, { ...batch, segment: sent.get(String(index))?.data }) ?? [],
  )
  const written = segments.length > 0 && { updatedAt: time, history: before.history + WITH_TAIL }
  return withSegments({ ...manifest, ...written, received: ledger.received }, segments)
}

/** Of the earlier pages, only those need remembering whose events the browser has yet to send. */
export function stillAwaited(
  progress: PageProgress[] | undefined,
  sent: Manifest,
): PageProgress[] | undefined {
  return progress?.filter((page, index) => index === progress.length - 1 || !hasArrived(page, sent))
}

/** The browser's copy is only older than the page's last words. One that has been cleared has another history. */
export function isOvertaken(sent: Manifest, kept: Manifest): boolean {
  const countIn = ({ received }: Manifest): number =>
    received.find(([page]) => page === sent.writer)?.[1] ?? 0
  return kept.history.startsWith(sent.history + WITH_TAIL) && countIn(sent) < countIn(kept)
}
