import type { ForwardingStatus, Notice } from '../client/types'
import type { RecordingState } from '../../recording/recording-data'
import type { Manifest } from '../storage/storage'

export function noticesOf(manifest: Manifest, { marks, dropped, evicted }: RecordingState): Notice[] {
  const { trouble, prunedRecordings = 0 } = manifest
  const damaged = marks.reduce(
    (sum, mark) => sum + (mark.kind === 'gap' && mark.cause === 'damaged' ? mark.events : 0),
    0,
  )
  const counts = [
    ['damaged', damaged],
    ['dropped', dropped],
    ['pruned', evicted],
    ['pruned-recordings', prunedRecordings],
  ] as const
  return [
    ...(trouble ? [{ kind: trouble.kind, detail: trouble.message, ofWriter: true as const }] : []),
    ...counts.filter(([, count]) => count > 0).map(([kind, count]) => ({ kind, count })),
  ]
}

/**
 * Gives the forwarding status of the tab that writes a recording. What that tab had not sent when it closed is dropped.
 */
export function writerForwardingOf(manifest: Manifest, isLive: boolean): ForwardingStatus | undefined {
  const { forwarding, writer, id, begun = 0 } = manifest
  if (forwarding?.page !== writer) return undefined
  const { status, cursors } = forwarding
  if (isLive) return status
  const unsent = cursors.reduce(
    (sum, [recording, cursor]) => sum + cursor.pending.length + (recording === id ? begun - cursor.begun : 0),
    0,
  )
  return { ...status, queued: 0, dropped: status.dropped + unsent }
}
