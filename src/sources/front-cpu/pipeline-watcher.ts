import { messageOf } from '../../model/errors'
import type { UnreadSource } from '../../capture/call-source'
import type { Lock, ReasonClass } from '../../model/events'
import { withoutReactivity } from '../../capture/host-values'
import { type Cause, causedBy } from '../../capture/causes/cause'
import { currentCause, withCause } from '../../capture/causes/context'
import { owners } from '../../capture/owners'
import type { Patches } from '../../capture/patches'
import { log, nextId } from '../../capture/page-log'
import { describeFailure, WatchedInstruction } from '../../capture/watched-instruction'
import type { TheirInstruction, TheirIsa, TheirPipeline } from './internals'
import { Waits } from './waits'

const SUPERSEDED = /^Cancelled by latest strategy: new instruction (\S+)/

class Dispatch extends WatchedInstruction {
  readonly holdsRequests = true
}

interface Watched {
  instruction: Dispatch
  /** This is the dispatcher's cause, since a queued instruction is started by whichever one makes way for it. */
  cause: Cause
  /** Above 1 when `front-cpu` runs an instruction again while its `validate` is awaited. */
  executions: number
}

export class PipelineWatcher {
  /** The line of the dispatch that is under way. */
  callSource: UnreadSource | undefined
  private readonly watched = new WeakMap<object, Watched>()
  private readonly waits = new Waits()
  /** The library's ids repeat across pipelines and tabs, so each gets a suffix. */
  private readonly idSuffix = `@${nextId()}`
  private readonly pipelineNumber = 1 + Math.floor(Math.random() * 2 ** 30)

  constructor(
    private readonly pipeline: TheirPipeline,
    private readonly getIsa: () => TheirIsa,
    private readonly patches: Patches,
  ) {
    this.watchScheduling()
    this.watchExecution()
  }

  private watchScheduling(): void {
    const { pipeline, patches, waits } = this
    patches.around(pipeline.SCH, 'addInstruction', ({ args: [theirs], proceed }) => {
      if (log()) this.created(theirs)
      proceed()
    })
    patches.around(pipeline.SCH, 'tick', ({ proceed }) => {
      proceed()
      waits.review()
    })
    patches.around(pipeline.SCH, 'issue', ({ args: [{ id }], proceed }) => {
      waits.issue(id)
      proceed()
    })
    patches.around(pipeline.SCH, 'releaseInstruction', ({ args: [id], proceed }) => {
      waits.release(id)
      proceed()
    })
    patches.around(pipeline.SCH, 'clear', ({ proceed }) => {
      // Those that are running are not stopped by a reset, and end by themselves.
      for (const instruction of waits.clear()) instruction.end('cancelled', { reason: 'Pipeline was reset' })
      proceed()
    })
    patches.around(pipeline, 'handleCancelledInstruction', ({ args: [theirs], proceed }) => {
      this.find(theirs)?.instruction.end('cancelled', this.cancellation(theirs))
      proceed()
    })
  }

  private watchExecution(): void {
    const { pipeline, patches } = this
    patches.around(pipeline.EX, 'execute', ({ args: [theirs], proceed }) => {
      const watched = this.find(theirs)
      if (!watched) return proceed()
      const { instruction } = watched
      watched.executions++
      owners().byCorrelationId.set(instruction.context.correlationId, instruction)
      instruction.executing()
      return withCause(watched.cause, proceed)
    })
    patches.around(pipeline.RES, 'processResponse', ({ args: [theirs], proceed }) => {
      this.find(theirs)?.instruction.responded()
      return proceed()
    })
    patches.around(pipeline.WB, 'rollbackOptimisticUpdate', ({ args: [theirs], proceed }) => {
      proceed()
      if (theirs.writeBackExecution?.rollbackExecuted) this.rolledBack(theirs)
    })
    patches.around(pipeline.WB, 'writeBack', ({ args: [theirs, success], proceed }) => {
      const watched = this.find(theirs)
      if (!watched) return proceed()
      const written = withCause({ ...watched.cause, reply: currentCause().reply }, proceed)
      const end = (): void => this.ended(theirs, watched, success)
      written.then(end, end)
      return written
    })
  }

  private created(theirs: TheirInstruction): void {
    const { id, type, payload, context, tags } = theirs
    const instruction = new Dispatch(
      id + this.idSuffix,
      type,
      { correlationId: context.correlationId },
      tags && [...tags],
    )
    const cause = currentCause()
    const locks = this.locksOf(theirs)
    const { priority, timeout } = this.getIsa()[type]?.meta ?? {}
    const slots = Number.isFinite(this.pipeline.MAX_CONCURRENCY) ? this.pipeline.MAX_CONCURRENCY : undefined
    instruction.created(
      {
        payload,
        origin: context.source,
        locks,
        slots,
        pipeline: this.pipelineNumber,
        timeout,
        kind: 'dispatch',
        parentId: cause.instruction?.id,
        ...causedBy(cause),
      },
      this.callSource,
      { resourceIds: locks?.map((lock) => lock.id), priority },
    )
    this.watched.set(withoutReactivity(theirs as object) as object, {
      instruction,
      cause: { ...cause, instruction },
      executions: 0,
    })
    this.waits.add(id, instruction, locks ?? [])

    // Storing the snapshot is the only sign that `apply` has run.
    let snapshot: unknown
    Object.defineProperty(theirs, 'optimisticSnapshot', {
      configurable: true,
      enumerable: true,
      get: () => snapshot,
      set: (value: unknown) => {
        snapshot = value
        if (!this.patches.removed) log()?.emit(instruction, 'optimistic.applied', { snapshot })
      },
    })
  }

  private locksOf(theirs: TheirInstruction): Lock[] | undefined {
    const { SCH } = this.pipeline
    try {
      const strategy = SCH.getInstructionStrategy(theirs)
      return SCH.getResourceAccesses(theirs).map((access) => ({ ...access, id: String(access.id), strategy }))
    } catch {
      // The scheduler is about to meet the same error, and to hand it to the app.
      return undefined
    }
  }

  private rolledBack(theirs: TheirInstruction): void {
    const instruction = this.find(theirs)?.instruction
    if (!instruction) return
    const commitError = theirs.writeBackExecution?.commitError
    const error = messageOf(commitError ?? theirs.error)
    let cause: { reason: string; reasonClass?: ReasonClass } = { reason: error }
    if (commitError) cause.reasonClass = 'commit-error'
    else if (theirs.cancelled) cause = this.cancellation(theirs)
    log()?.emit(instruction, 'optimistic.rolled_back', {
      snapshot: theirs.optimisticSnapshot,
      error,
      ...cause,
    })
  }

  private ended(theirs: TheirInstruction, watched: Watched, success: boolean): void {
    const { instruction } = watched
    // `front-cpu` itself counts a commit that threw as a success.
    const commitError = theirs.writeBackExecution?.commitError
    if (commitError) instruction.end('failed', describeFailure(commitError, 'commit-error'))
    else if (success) instruction.end('committed', { result: theirs.result })
    else if (theirs.cancelled) instruction.end('cancelled', this.cancellation(theirs))
    else instruction.end('failed', describeFailure(theirs.error))

    const { byCorrelationId } = owners()
    const { correlationId } = instruction.context
    if (--watched.executions === 0 && byCorrelationId.get(correlationId) === instruction)
      byCorrelationId.delete(correlationId)
  }

  private cancellation({ cancelReason: reason = 'Cancelled' }: TheirInstruction): {
    reason: string
    reasonClass: ReasonClass
    supersededBy?: string
  } {
    const winner = SUPERSEDED.exec(reason)?.[1]
    return winner
      ? { reason, reasonClass: 'superseded', supersededBy: winner + this.idSuffix }
      : { reason, reasonClass: 'cancelled' }
  }

  private find(theirs: TheirInstruction): Watched | undefined {
    return this.watched.get(withoutReactivity(theirs as object) as object)
  }
}
