import type { Caller } from '../capture/call-source'
import type { DispatchSite } from '../capture/pipeline/observed'
import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { InstructionContext, InstructionDefinition, QueuedInstruction } from './definition'
import { type Abandonment, messageOf } from '../model/errors'
import type { InstructionStatus, Lock, Origin, TimedStage } from '../model/events'
import type { Machine } from './machine'
import type { OptimisticUpdate } from './optimistic-update'
import type { Ticket } from './scheduler/scheduler'

/** `callSource`, `signal` and `instruction` are getters, so that a context costs little and can be serialised. */
class Context implements InstructionContext {
  retryCount = 0
  readonly #instruction: Instruction

  constructor(
    instruction: Instruction,
    readonly instructionId: string,
    readonly correlationId: string,
    readonly timestamp: EpochMilliseconds,
    readonly source: InstructionContext['source'],
  ) {
    this.#instruction = instruction
  }

  get [Symbol.toStringTag](): string {
    return 'InstructionContext'
  }

  get callSource(): Caller {
    return this.#instruction.callSite?.read()
  }

  get signal(): AbortSignal {
    return this.#instruction.signal
  }

  get instruction(): QueuedInstruction {
    return this.#instruction
  }
}

const NONE: readonly never[] = []
const UNDEFINED_TYPE: InstructionDefinition = { meta: {} }

/** One dispatch, from IF to its end. The stages keep all that they know of it here. */
export class Instruction implements QueuedInstruction {
  status: InstructionStatus = 'pending'
  stage: TimedStage = 'IF'
  readonly timestamps: Partial<Record<TimedStage, EpochMilliseconds>>
  readonly context: InstructionContext
  result: unknown
  error: Error | undefined
  optimisticSnapshot: unknown
  cancelled = false
  cancelReason: string | undefined
  cancelledAt: TimedStage | undefined

  callSite: DispatchSite | undefined
  definition = UNDEFINED_TYPE
  locks: readonly Lock[] = NONE
  ticket: Ticket<Instruction> | undefined
  update: OptimisticUpdate | undefined
  fault: Abandonment | undefined
  /** This is true from the start of its commit or rollback, when it is too late to cancel. */
  decided = false
  stopTimer: (() => void) | undefined
  requestsSent = 0

  readonly promise: Promise<unknown>
  resolve: (result: unknown) => void = ignore
  reject: (error: unknown) => void = ignore

  readonly #core: Machine<Instruction>
  #controller: AbortController | undefined
  #cancelsOnAbort = false

  constructor(
    core: Machine<Instruction>,
    readonly id: string,
    correlationId: string,
    readonly type: string,
    readonly payload: unknown,
    readonly origin: Origin,
    readonly tags: string[],
  ) {
    const now = core.clock.now()
    this.#core = core
    this.timestamps = { IF: now, SCH: undefined, EX: undefined, RES: undefined, WB: undefined }
    this.context = new Context(this, id, correlationId, now, origin === 'sse' ? 'system' : origin)
    this.promise = new Promise((resolve, reject) => {
      this.resolve = resolve
      this.reject = reject
    })
  }

  // Vue makes proxies only of what calls itself an Object, and private fields do not work through a proxy.
  get [Symbol.toStringTag](): string {
    return 'Instruction'
  }

  get core(): Machine<Instruction> {
    return this.#core
  }

  get resources(): string[] {
    return this.locks.map(({ id }) => id)
  }

  get executing(): boolean {
    return this.stage === 'EX' && !this.fault
  }

  get signal(): AbortSignal {
    return this.controller().signal
  }

  get abortController(): AbortController {
    const controller = this.controller()
    if (!this.#cancelsOnAbort) {
      this.#cancelsOnAbort = true
      const { signal } = controller
      signal.addEventListener('abort', () => this.#core.cancel(this, messageOf(signal.reason)))
    }
    return controller
  }

  /** Opens a stage, and returns the length of the one that this ends. */
  enter(stage: TimedStage, at: EpochMilliseconds): Milliseconds {
    const length = this.timeInStage(at)
    this.timestamps[(this.stage = stage)] = at
    return length
  }

  timeInStage(at: EpochMilliseconds): Milliseconds {
    return at - (this.timestamps[this.stage] ?? at)
  }

  abort(): void {
    this.#controller?.abort(this.fault?.error)
  }

  /** The stages' own fields are left out, since they refer to each other in circles. */
  toJSON(): QueuedInstruction {
    const { id, type, payload, context, status, timestamps, tags } = this
    return { id, type, payload, context, status, timestamps, tags }
  }

  // Made on first use: a controller costs more than the rest of a short instruction.
  private controller(): AbortController {
    if (!this.#controller) {
      this.#controller = new AbortController()
      if (this.fault) this.abort()
    }
    return this.#controller
  }
}

export function ignore(): void {}
