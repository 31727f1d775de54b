import type { EventOwner } from './event-log'
import { CallStack } from './call-stack'
import type { AppCaller } from './caller'
import type { Cause, RunningInstruction } from './causes/cause'
import { pageWide } from '../model/page-wide'

const MAX_NAMED = 20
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
  for (const owner of all) if (first.push(owner) === MAX_NAMED) break
  return first
}

/** The instructions that a request may belong to. */
interface Owners {
  /** Those whose requests carry an `X-Correlation-ID`. */
  byCorrelationId: Map<string, EventOwner>
  /** With no transform: the actions that have not ended, with their functions' names. */
  awaiting: Awaiting
}

export const owners = /* @__PURE__ */ pageWide<Owners>('owners', () => ({
  byCorrelationId: new Map(),
  awaiting: new Awaiting(),
}))

/** A request is part of its `owner`, or else an instruction of its own under its `parent`. */
export interface RequestOwnership {
  owner?: RunningInstruction
  parent?: RunningInstruction
  inferred?: true
  /** Where it may belong to any of several. */
  possibleOwners?: string[]
}

export function ownerOfRequest(
  correlationId: string | undefined,
  { instruction, inferred }: Cause,
  caller: AppCaller,
): RequestOwnership {
  const { byCorrelationId, awaiting } = owners()
  const named = byCorrelationId.get(correlationId ?? '')
  if (named) return { owner: named }
  // An inferred cause is only that of the latest reply, and a stack tells more.
  const isGuessed = (inferred || !instruction) && awaiting.size > 0
  const { owner, ...doubts }: RequestOwnership = isGuessed ? guessOwner(caller) : { owner: instruction }
  const holds = owner?.holdsRequests && !ENDED.has(owner.status)
  return holds ? { owner, ...doubts } : { parent: owner, ...doubts }
}

/** Being the only one unfinished is not enough: a timer or a click may have made the request. */
function guessOwner(caller: AppCaller): RequestOwnership {
  const { awaiting } = owners()
  const onStack = caller instanceof CallStack ? awaiting.named(caller.functionNames()) : []
  if (onStack.length === 1) return { owner: onStack[0], inferred: true }
  const candidates = onStack.length > 0 ? onStack : awaiting.some()
  return { possibleOwners: candidates.slice(-MAX_NAMED).map(({ id }) => id) }
}
