import { checkDefinition, checkStrategy } from './check-definition'
import type { PipelineConfig } from './config'
import { Core } from './core'
import type { ISADefinition, PayloadOf, QueuedInstruction, ResultOf, Untyped } from './definition'
import type { Origin } from '../model/events'
import type { Instruction } from './instruction'
import type { Thresholds } from '../capture/performance-monitor'
import { fetchInstruction } from './stages/fetch'
import type { PushHandler, PushMessage } from './stages/interrupt'
import { schedule } from './stages/schedule'
import type { IReactiveState, PipelineStatus } from './status'

export interface DispatchOptions {
  tags?: readonly string[]
}

type DispatchRest = [source?: Origin, options?: DispatchOptions] | [options: DispatchOptions]

export class Pipeline<Isa extends ISADefinition = ISADefinition> {
  readonly status: IReactiveState<PipelineStatus>
  /** May be changed at any time. */
  readonly thresholds: Thresholds
  /** In a closure, so that a pipeline kept in a reactive store does not have its insides made reactive. */
  private readonly core: () => Core

  constructor(config: PipelineConfig<Isa> = {}) {
    const { isa = {}, maxConcurrency = 1, strategies = [], defaultStrategy = 'serial' } = config
    if (!(maxConcurrency >= 1)) {
      throw new RangeError(`maxConcurrency is ${maxConcurrency}, so nothing could run. Make it 1 or more.`)
    }
    for (const [type, definition] of Object.entries<ISADefinition[string]>(isa))
      checkDefinition(type, definition)
    for (const { strategy } of [...strategies, { strategy: defaultStrategy }]) checkStrategy(strategy)
    if (config.sink && !config.sink.observe) throw new TypeError('Wrap the `sink` in pipelineSink().')
    const core = new Core(config)
    this.core = () => core
    this.status = core.status
    this.thresholds = core.thresholds
  }

  start(): void {
    this.core().scheduler.paused = false
    this.core().advance()
  }

  /** Refuses new instructions. Running ones finish; queued ones wait for `start` or `reset`. */
  stop(): void {
    this.core().scheduler.paused = true
  }

  /** Stops, cancels every instruction, and sets the totals to 0. */
  reset(): void {
    const core = this.core()
    this.stop()
    this.cancelAll([...core.live], 'Pipeline was reset')
    core.dismissObserver()
    core.totals = { committed: 0, failed: 0, cancelled: 0 }
    core.publishStatus()
  }

  /** Resolves with the result once it is committed. Never throws: every failure rejects. */
  dispatch<Type extends keyof Isa & string>(
    type: Type,
    payload: PayloadOf<Isa[Type]>,
    ...[source, options]: DispatchRest
  ): Promise<ResultOf<Isa[Type]>> {
    const core = this.core()
    const origin = typeof source === 'string' ? source : 'user'
    const tags = (options ?? (source as DispatchOptions | undefined))?.tags
    const observer = core.config.callSources === false ? undefined : core.observer()
    const callSite = observer?.tracedSite() ?? observer?.callerOf(Pipeline.prototype.dispatch)
    const instruction = fetchInstruction(core, type, payload, origin, tags ? [tags].flat() : [], callSite)
    if (!instruction.decided) schedule(instruction)
    return instruction.promise as Promise<ResultOf<Isa[Type]>>
  }

  /** Cancels every instruction that has one of the tags, and returns how many that was. */
  flush(tags: string | readonly string[]): number {
    const wanted = [tags].flat()
    return this.cancelAll(this.tagged(wanted), `Flushed by tags: ${wanted.join(', ')}`)
  }

  /** Handles push messages of one type, or of all with `*`. Returns the undo. */
  on<Data = Untyped>(type: string, handler: PushHandler<Data>): () => void {
    return this.core().interrupts.on(type, handler)
  }

  /** Handles every push message, in place of any earlier handler of that name. Returns the undo. */
  registerInterruptHandler(name: string, handler: { onMessage: PushHandler }): () => void {
    return this.core().interrupts.register(name, (message) => handler.onMessage(message))
  }

  interrupt(message: PushMessage): void {
    this.core().interrupts.receive(message)
  }

  /** Passes the messages of an `EventSource`, a `WebSocket` or a port through INT. Returns the undo. */
  connect(source: EventTarget): () => void {
    return this.core().interrupts.connect(source)
  }

  getStatus(): PipelineStatus {
    return this.status.value
  }

  getSCHPendingQueue(): QueuedInstruction[] {
    return [...this.core().live].filter(({ ticket }) => ticket?.state !== 'running')
  }

  getSCHActiveInstructions(): QueuedInstruction[] {
    return [...this.core().live].filter(({ ticket }) => ticket?.state === 'running')
  }

  getInstructionsByTags(tags: readonly string[]): QueuedInstruction[] {
    return this.tagged([tags].flat())
  }

  getActiveTags(): string[] {
    return [...this.countTags().keys()]
  }

  getTagStats(): Record<string, number> {
    return Object.fromEntries(this.countTags())
  }

  private tagged(wanted: readonly string[]): Instruction[] {
    return [...this.core().live].filter(({ tags }) => tags.some((tag) => wanted.includes(tag)))
  }

  private countTags(): Map<string, number> {
    const counts = new Map<string, number>()
    for (const { tags } of this.core().live)
      for (const tag of tags) counts.set(tag, (counts.get(tag) ?? 0) + 1)
    return counts
  }

  /** Cancels the newest first, so that no update is applied again only to be rolled back. */
  private cancelAll(instructions: Instruction[], reason: string): number {
    return instructions.reverse().filter((instruction) => this.core().cancel(instruction, reason)).length
  }
}
