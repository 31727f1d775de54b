import type { EventOwner } from './event-log'
import { CallStack } from './call-stack'
import type { AppCaller } from './caller'
import type { Cause, RunningInstruction } from './causes/cause'
import { pageState } from './causes/page-state'

const MOST_NAMED = 20
const ENDED = /* @__PURE__ */ new Set(['committed', 'failed', 'cancelled'])

/** Unfinished instructions by the names of their functions. No look-up grows with their number. */
class Awaiting {
  private readonly names = new Map<EventOwner, string>()
  private readonly byName = new Map<string, Set<EventOwner>>()

  get size(): number {
    return this.names.size
  }

  set(owner: EventOwner, name: string): void {
    this.names.set(owner, name)
    this.byName.set(name, (this.byName.get(name) ?? new Set<EventOwner>()).add(owner))
  }

  delete(owner: EventOwner): void {
    const name = this.names.get(owner)
    if (name === undefined) return
    this.names.delete(owner)
    const namesakes = this.byName.get(name)
    if (namesakes?.delete(owner) && namesakes.size === 0) this.byName.delete(name)
  }

  named(names: Iterable<string>): EventOwner[] {
    return [...names].flatMap((name) => firstOf(this.byName.get(name) ?? []))
  }

  some(): EventOwner[] {
    return firstOf(this.names.keys())
  }
}

function firstOf(all: Iterable<EventOwner>): EventOwner[] {
  const first: EventOwner[] = []
  for (const owner of all) if (first.push(owner) === MOST_NAMED) break
  return first
}

/** The instructions that a request or a change of state may belong to. */
interface Owners {
  /** Whose code is on the call stack, innermost last. */
  running: EventOwner[]
  /** Those whose requests carry an `X-Correlation-ID`. */
  byCorrelationId: Map<string, EventOwner>
  /** Those that have not ended and put no mark on their requests, with their functions' names. */
  awaiting: Awaiting
}

/** Certain, worked out, or one of several. */
export interface Ownership<Owner = EventOwner> {
  owner?: Owner
  inferred?: true
  possibleOwners?: string[]
}

// On the global object, since each adapter may come in a bundle of its own.
const OWNERS = /* @__PURE__ */ Symbol.for('frontcpu.owners.2')

export function owners(): Owners {
  const host = globalThis as { [OWNERS]?: Owners }
  return (host[OWNERS] ??= { running: [], byCorrelationId: new Map(), awaiting: new Awaiting() })
}

export function runAs<Result>(owner: EventOwner, run: () => Result): Result {
  const { running } = owners()
  running.push(owner)
  try {
    return run()
  } finally {
    running.pop()
  }
}

/** A request is part of its `owner`, or else an instruction of its own under its `parent`. */
export interface RequestOwnership extends Ownership<RunningInstruction> {
  parent?: RunningInstruction
}

export function ownerOfRequest(
  correlationId: string | undefined,
  { instruction }: Cause,
  caller: AppCaller,
): RequestOwnership {
  const { running, byCorrelationId, awaiting } = owners()
  const named = byCorrelationId.get(correlationId ?? '') ?? running.at(-1)
  if (named) return { owner: named }
  const { owner, ...doubts }: Ownership<RunningInstruction> =
    instruction || pageState().traced || awaiting.size === 0 ? { owner: instruction } : guessOwner(caller)
  const holds = owner && (owner.holdsRequests ?? !instruction) && !ENDED.has(owner.status)
  return holds ? { owner, ...doubts } : { parent: owner, ...doubts }
}

/** Being the only one unfinished is not enough: a timer or a click may have made the request. */
function guessOwner(caller: AppCaller): Ownership {
  const { awaiting } = owners()
  const onStack = caller instanceof CallStack ? awaiting.named(caller.functionNames()) : []
  return onStack.length > 0 ? ownerAmong(onStack) : anyOf(awaiting.some())
}

/** For when one of the candidates is taken to be the owner. */
export function ownerAmong<Owner extends EventOwner>(candidates: readonly Owner[]): Ownership<Owner> {
  return candidates.length === 1 ? { owner: candidates[0], inferred: true } : anyOf(candidates)
}

function anyOf(candidates: readonly EventOwner[]): { possibleOwners?: string[] } {
  return candidates.length === 0 ? {} : { possibleOwners: candidates.slice(-MOST_NAMED).map(({ id }) => id) }
}
