import type { Gap, RecordingData } from '../../recording/recording-data'
import type { Manifest, PageProgress } from '../storage/storage'

/** Whether a recording holds all the events that a page has told the dev server of. */
export function hasArrived({ page, events }: PageProgress, { received }: Manifest): boolean {
  return (received.find(([id]) => id === page)?.[1] ?? 0) >= events
}

/**
 * Marks each page that ended before its last events had arrived. So did one that was cut off with work in flight,
 * since a reply can have come in its last instant.
 */
export function markLostEnds(data: RecordingData, manifest: Manifest, progress: PageProgress[]): void {
  const { live, marks } = data.state
  const isAtWork = (): boolean => data.rows.some(({ start, end }) => end === null && data.isOfLastPage(start))
  const gaps = progress.flatMap((page, index): Gap[] => {
    const isLast = index === progress.length - 1
    const isWhole =
      isLast && live ? true : hasArrived(page, manifest) && (page.isGone || !isLast || !isAtWork())
    return isWhole ? [] : [{ kind: 'gap', time: page.time, events: 0, cause: 'unended' }]
  })
  data.state.marks = [...marks.filter((mark) => mark.kind !== 'gap' || mark.cause !== 'unended'), ...gaps]
}
