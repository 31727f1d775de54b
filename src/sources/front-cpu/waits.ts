import { realClock, type EpochMilliseconds } from '../../model/clock'
import type { Lock, WaitKind } from '../../model/events'
import { log } from '../../capture/page-log'
import { type WatchedInstruction } from '../../capture/watched-instruction'

interface Ticket {
  instruction: WatchedInstruction
  locks: readonly Lock[]
  wait?: { kind: WaitKind; since: EpochMilliseconds }
}

/** Works out what each queued instruction waits for, by comparing the queue with the running ones. */
export class Waits {
  /** Both by the id that `front-cpu` gave, the queue in arrival order. */
  private readonly queued = new Map<string, Ticket>()
  private readonly running = new Map<string, Ticket>()
  private changed = false

  add(id: string, instruction: WatchedInstruction, locks: readonly Lock[]): void {
    this.queued.set(id, { instruction, locks })
    this.changed = true
  }

  issue(id: string): void {
    const ticket = this.queued.get(id)
    if (!ticket) return
    stopWaiting(ticket)
    this.queued.delete(id)
    this.running.set(id, ticket)
    this.changed = true
    const at = ticket.instruction.enter('SCH', 'issued')
    log()?.emit(ticket.instruction, 'instruction.issued', {}, { at })
  }

  release(id: string): void {
    if (this.running.delete(id)) this.changed = true
  }

  /** Empties the queue, and returns who was in it. */
  clear(): WatchedInstruction[] {
    const tickets = [...this.queued.values()]
    tickets.forEach(stopWaiting)
    this.queued.clear()
    this.running.clear()
    return tickets.map(({ instruction }) => instruction)
  }

  /** Call once the scheduler has issued all it can. */
  review(): void {
    if (!this.changed) return
    this.changed = false
    const lastInLine = new Map<string, Ticket>()
    for (const ticket of this.queued.values()) {
      const isBlocked = this.isBlocked(ticket)
      const kind = isBlocked ? 'resource' : 'slot'
      if (ticket.wait?.kind !== kind) {
        stopWaiting(ticket)
        ticket.wait = { kind, since: ticket.instruction.enter('SCH', 'pending') }
        log()?.emit(ticket.instruction, 'scheduler.instruction_queued', { waitingFor: kind, inferred: true })
        if (isBlocked) this.announceConflict(ticket, lastInLine)
      }
      for (const { id } of ticket.locks) lastInLine.set(id, ticket)
    }
  }

  private isBlocked({ locks }: Ticket): boolean {
    for (const holder of this.running.values()) if (locks.some((lock) => blocks(holder, lock))) return true
    return false
  }

  private announceConflict({ instruction, locks }: Ticket, lastInLine: Map<string, Ticket>): void {
    const blockers = new Set<string>()
    const resources: string[] = []
    for (const lock of locks) {
      const holders = [...this.running.values()].filter((holder) => blocks(holder, lock))
      if (holders.length === 0) continue
      // `front-cpu` lets instructions overtake, so the one ahead is a blocker only if nothing else can delay it.
      const ahead = lastInLine.get(lock.id)
      const goesFirst =
        ahead &&
        blocks(ahead, lock) &&
        ahead.locks.every((theirs) => locks.some((own) => covers(own, theirs)))
      for (const blocker of goesFirst ? [ahead] : holders) blockers.add(blocker.instruction.id)
      resources.push(lock.id)
    }
    log()?.emit(instruction, 'scheduler.conflict_detected', {
      conflictingInstructions: [...blockers],
      conflictingResources: resources,
      waitTime: 0,
      inferred: true,
    })
  }
}

/** In `front-cpu`, only the strategy of the instruction that asks for a lock counts. */
function blocks(holder: Ticket, wanted: Lock): boolean {
  const held = holder.locks.find(({ id }) => id === wanted.id)
  return (
    held !== undefined && (isExclusive(wanted) || (wanted.strategy === 'read-write' && held.mode === 'write'))
  )
}

function isExclusive({ strategy, mode }: Lock): boolean {
  return strategy === 'serial' || (strategy === 'read-write' && mode === 'write')
}

/** Whatever delays `theirs` delays `own` too. */
function covers(own: Lock, theirs: Lock): boolean {
  return own.id === theirs.id && isExclusive(own)
}

function stopWaiting(ticket: Ticket): void {
  if (!ticket.wait) return
  const { kind, since } = ticket.wait
  ticket.wait = undefined
  const payload = { waitingFor: kind, waitTime: realClock.now() - since, inferred: true } as const
  log()?.emit(ticket.instruction, 'scheduler.instruction_dequeued', payload)
}
