import type { EventOwner } from './event-log'
import type { CallStack } from './call-stack'

/** The instructions that a request or a change of state may belong to. */
interface Owners {
  /** Whose code is on the call stack, innermost last. */
  running: EventOwner[]
  /** Those whose requests carry an `X-Correlation-ID`. */
  byCorrelationId: Map<string, EventOwner>
  /** Those that have not ended and put no mark on their requests, with their functions' names. */
  awaiting: Map<EventOwner, string>
}

/** Certain, worked out, or one of several. */
export interface Ownership<Owner = EventOwner> {
  owner?: Owner
  inferred?: true
  possibleOwners?: string[]
}

const MOST_NAMED = 20

// On the global object, since each adapter may come in a bundle of its own.
const OWNERS = /* @__PURE__ */ Symbol.for('frontcpu.owners')

export function owners(): Owners {
  const host = globalThis as { [OWNERS]?: Owners }
  return (host[OWNERS] ??= { running: [], byCorrelationId: new Map(), awaiting: new Map() })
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

export function ownerOfRequest(correlationId: string | undefined, stack: CallStack): Ownership {
  const { running, byCorrelationId, awaiting } = owners()
  const owner = byCorrelationId.get(correlationId ?? '') ?? running.at(-1)
  if (owner) return { owner }
  // Being the only one unfinished is not enough: a timer or a click may have made the request.
  const names = new Set([...new Set(awaiting.values())].filter((name) => stack.includes(name)))
  const onStack = [...awaiting].filter(([, name]) => names.has(name)).map(([action]) => action)
  return onStack.length > 0 ? ownerAmong(onStack) : anyOf([...awaiting.keys()])
}

/** For when one of the candidates is taken to be the owner. */
export function ownerAmong<Owner extends EventOwner>(candidates: readonly Owner[]): Ownership<Owner> {
  return candidates.length === 1 ? { owner: candidates[0], inferred: true } : anyOf(candidates)
}

function anyOf(candidates: readonly EventOwner[]): { possibleOwners?: string[] } {
  return candidates.length === 0 ? {} : { possibleOwners: candidates.slice(-MOST_NAMED).map(({ id }) => id) }
}
