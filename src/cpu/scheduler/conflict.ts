import type { Claim } from './resource-queue'
import type { Ticket } from './scheduler'

/** Enough to draw a conflict, and few enough that a crowd of readers costs a writer nothing. */
const MOST_BLOCKERS = 16

/** Who a ticket that has just been queued waits for directly, and on what. Others block those in turn. */
export function conflictOf<Job>({ claims }: Ticket<Job>): { blockers: Job[]; resources: string[] } {
  const blocked = claims.filter((claim) => claim.blocked)
  const blockers = new Set(blocked.flatMap(blockersOf))
  return { blockers: Array.from(blockers, ({ job }) => job), resources: blocked.map(({ queue }) => queue.id) }
}

function blockersOf<Owner>(claim: Claim<Owner>): Owner[] {
  if (claim.waitsFor === 'writers') {
    let writer = claim.queue.writers.last
    for (let behind = claim.place.next; behind; behind = behind.next) {
      if (behind.item.placeAmongWriters) writer = writer?.previous
    }
    return writer ? [writer.item.owner] : []
  }
  const blockers: Owner[] = []
  let aheadIsCovered = false
  for (let link = claim.place.previous; link && blockers.length < MOST_BLOCKERS; link = link.previous) {
    const { owner, waitsFor } = link.item
    if (waitsFor !== 'everybody' || !aheadIsCovered) blockers.push(owner)
    if (waitsFor === 'everybody') break
    aheadIsCovered ||= waitsFor === 'writers'
  }
  return blockers.reverse()
}
