import type { Lock } from '../../model/events'
import { type Link, List } from '../list'

export class Claim<Owner> {
  readonly place: Link<Claim<Owner>>
  readonly placeAmongWriters: Link<Claim<Owner>> | undefined
  readonly waitsFor: 'nobody' | 'writers' | 'everybody'
  blocked: boolean

  constructor(
    readonly owner: Owner,
    readonly queue: ResourceQueue<Owner>,
    { mode, strategy }: Lock,
  ) {
    const unordered = strategy === 'out-of-order'
    const shares = mode === 'read' && (unordered || strategy === 'read-write')
    this.waitsFor = unordered ? 'nobody' : shares ? 'writers' : 'everybody'
    this.blocked = !unordered && (shares ? queue.writers : queue.claims).first !== undefined
    this.place = queue.claims.push(this)
    this.placeAmongWriters = shares ? undefined : queue.writers.push(this)
  }

  /** Leaves the queue, and calls back with each claim that this unblocks. */
  leave(unblocked: (owner: Owner) => void): void {
    const { claims, writers } = this.queue
    const unblock = (claim: Claim<Owner>): void => {
      if (!claim.blocked) return
      claim.blocked = false
      unblocked(claim.owner)
    }
    const wasFirstWriter = writers.first?.item === this
    claims.remove(this.place)
    if (this.placeAmongWriters) writers.remove(this.placeAmongWriters)
    if (wasFirstWriter) {
      for (let link = this.place.next; link && !link.item.placeAmongWriters; link = link.next)
        unblock(link.item)
    }
    if (claims.first) unblock(claims.first.item)
  }
}

/** Everyone who holds or wants one resource, in arrival order. A claim waits only for earlier ones. */
export class ResourceQueue<Owner> {
  readonly claims = new List<Claim<Owner>>()
  readonly writers = new List<Claim<Owner>>()

  constructor(readonly id: string) {}
}
