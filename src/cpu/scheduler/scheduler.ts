import type { Clock, EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { Lock, WaitKind } from '../../model/events'
import { ReadyQueue } from './ready-queue'
import { Claim, ResourceQueue } from './resource-queue'

/** A job's standing with the scheduler. It is submitted once and released once. */
export class Ticket<Job> {
  state: 'new' | 'resource' | 'ready' | 'slot' | 'running' | 'gone' = 'new'
  arrival = 0
  waitingSince: EpochMilliseconds = 0
  blockedClaims = 0
  claims: Claim<Ticket<Job>>[] = []

  constructor(
    readonly job: Job,
    readonly locks: readonly Lock[],
    readonly priority: number,
  ) {}

  get gone(): boolean {
    return this.state === 'gone'
  }
}

export interface SchedulerHooks<Job> {
  issue(job: Job): void
  /** `winner` arrived under `latest`. Release the loser, now or later: the winner waits until then. */
  supersede(loser: Job, winner: Job): void
  queued?(ticket: Ticket<Job>, waitingFor: WaitKind): void
  dequeued?(job: Job, waitingFor: WaitKind, waitTime: Milliseconds): void
}

/**
 * Decides who runs when. It is synchronous and sets no timer, so the same code runs live and in a replay.
 * Hooks may submit and release. No operation depends on the length of a queue.
 */
export class Scheduler<Job> {
  running = 0
  waiting = 0
  /** While paused, jobs queue and none is issued. */
  paused = false
  private arrivals = 0
  private depth = 0
  private readonly resources = new Map<string, ResourceQueue<Ticket<Job>>>()
  private readonly ready = new ReadyQueue<Ticket<Job>>()
  /** These tickets are ready, and have not yet been told that they must wait for a slot. */
  private readonly unannounced: Ticket<Job>[] = []

  constructor(
    private readonly clock: Pick<Clock, 'now'>,
    readonly slots: number,
    private readonly hooks: SchedulerHooks<Job>,
  ) {}

  submit(ticket: Ticket<Job>): void {
    this.waiting++
    ticket.arrival = this.arrivals++
    ticket.claims = ticket.locks.map((lock) => this.claim(ticket, lock))
    // This comes last, so that whatever a loser's rollback submits lines up behind the winner.
    this.supersedeOlder(ticket)
    if (ticket.state === 'new') {
      if (ticket.blockedClaims > 0) this.beginWait(ticket, 'resource')
      else this.makeReady(ticket)
    }
    this.issueReady()
  }

  /** Frees all that the ticket holds or waits for. Follow it with `issueReady`. */
  release(ticket: Ticket<Job>): void {
    if (ticket.gone) return
    this.endWait(ticket)
    if (ticket.state === 'running') this.running--
    else this.waiting--
    ticket.state = 'gone'
    for (const claim of ticket.claims) {
      claim.leave(this.unblock)
      if (!claim.queue.claims.first) this.resources.delete(claim.queue.id)
    }
    ticket.claims = []
  }

  issueReady(): void {
    // A hook that calls back in leaves the work to the outermost call, so the stack stays flat.
    if (this.depth > 0) return
    this.depth++
    try {
      while (!this.paused && this.running < this.slots) {
        const ticket = this.ready.pop()
        if (!ticket) break
        this.endWait(ticket)
        ticket.state = 'running'
        this.waiting--
        this.running++
        this.hooks.issue(ticket.job)
      }
      for (const ticket of this.unannounced) if (ticket.state === 'ready') this.beginWait(ticket, 'slot')
      this.unannounced.length = 0
    } finally {
      this.depth--
    }
  }

  /** Announces the end of the ticket's wait, if it is waiting. `release` and issuing do so themselves. */
  endWait(ticket: Ticket<Job>): void {
    const { state } = ticket
    if (state !== 'resource' && state !== 'slot') return
    ticket.state = 'new'
    this.hooks.dequeued?.(ticket.job, state, this.clock.now() - ticket.waitingSince)
  }

  private supersedeOlder(winner: Ticket<Job>): void {
    const losers: Ticket<Job>[] = []
    winner.locks.forEach(({ strategy }, index) => {
      if (strategy !== 'latest') return
      for (let link = winner.claims[index].place.previous; link; link = link.previous)
        losers.push(link.item.owner)
    })
    this.depth++
    try {
      for (const loser of losers) if (!loser.gone) this.hooks.supersede(loser.job, winner.job)
    } finally {
      this.depth--
    }
  }

  private claim(ticket: Ticket<Job>, lock: Lock): Claim<Ticket<Job>> {
    let queue = this.resources.get(lock.id)
    if (!queue) this.resources.set(lock.id, (queue = new ResourceQueue(lock.id)))
    const claim = new Claim(ticket, queue, lock)
    if (claim.blocked) ticket.blockedClaims++
    return claim
  }

  private readonly unblock = (ticket: Ticket<Job>): void => {
    if (--ticket.blockedClaims > 0) return
    this.endWait(ticket)
    this.makeReady(ticket)
  }

  private makeReady(ticket: Ticket<Job>): void {
    ticket.state = 'ready'
    this.ready.push(ticket)
    this.unannounced.push(ticket)
  }

  private beginWait(ticket: Ticket<Job>, waitingFor: WaitKind): void {
    ticket.state = waitingFor
    ticket.waitingSince = this.clock.now()
    this.hooks.queued?.(ticket, waitingFor)
  }
}
