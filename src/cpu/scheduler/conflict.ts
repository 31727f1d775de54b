import type { Claim } from './resource-queue'
import type { Ticket } from './scheduler'

/** This many are enough to draw a conflict, and few enough that a crowd of readers does not slow a writer. */
const MAX_BLOCKERS = 16

/** Who a ticket that has just been queued waits for directly, and on what. Others block those in turn. */
export function conflictOf<Job>({ claims }: Ticket<Job>): { blockers: Job[]; resources: string[] } {
  const blockers: Job[] = []
  const resources: string[] = []
  const seen = claims.length > 1 ? new Set<Job>() : undefined
  for (const claim of claims) {
    if (!claim.blocked) continue
    resources.push(claim.queue.id)
    for (const { job } of blockersOf(claim)) {
      if (!seen?.has(job)) blockers.push(job)
      seen?.add(job)
    }
  }
  return { blockers, resources }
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
  for (let link = claim.place.previous; link && blockers.length < MAX_BLOCKERS; link = link.previous) {
    const { owner, waitsFor } = link.item
    if (waitsFor !== 'everybody' || !aheadIsCovered) blockers.push(owner)
    if (waitsFor === 'everybody') break
    aheadIsCovered ||= waitsFor === 'writers'
  }
  return blockers.reverse()
}
