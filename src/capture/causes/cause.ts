import type { Caused } from '../../model/app-events'
import type { EventOwner } from '../event-log'
import type { Reply } from './reply'
import type { Root } from './root'

/** An instruction, as the code that runs under it needs to know it. */
export interface RunningInstruction extends EventOwner {
  /** Its requests are recorded as part of it, and not as its children. */
  readonly holdsRequests?: boolean
}

/** Why the running code runs. It is never changed: each step of a chain makes its own. */
export interface Cause {
  readonly root: Root
  /** The innermost one. It may have ended. */
  readonly instruction?: RunningInstruction
  /** The last request that woke the chain. */
  readonly reply?: Reply
  /** The latest timeouts that the chain passed through, to tell one that rearms itself. */
  readonly timeouts?: readonly string[]
  readonly afterTimer?: true
  readonly replay?: true
  readonly inEffect?: true
  readonly inferred?: true
  /** The app has asked for this code to be left out, so its writes are too. */
  readonly muted?: true
}

/** What an event says of its cause. Asking records the root. */
export function causedBy(cause: Cause): Caused {
  cause.root.recorded()
  return recordedCause(cause)
}

/** Like `causedBy`, for an event that is built long after its root was recorded. */
export function recordedCause({ root, reply, afterTimer, replay, inEffect, inferred }: Cause): Caused {
  const caused: Caused = { rootId: root.knownId }
  if (reply) caused.afterRequest = reply.requestId
  if (afterTimer) caused.afterTimer = true
  if (replay) caused.replay = true
  if (inEffect) caused.inEffect = true
  if (inferred) caused.causeInferred = true
  return caused
}

/** The replies whose values the running code may hold, latest first. */
export function repliesOf({ root, reply }: Cause): Reply[] {
  const others = root.replies.filter((other) => other !== reply).reverse()
  return reply ? [reply, ...others] : others
}
