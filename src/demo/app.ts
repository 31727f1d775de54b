import type { Clock, Milliseconds } from '../model/clock'
import type { ISADefinition, QueuedInstruction } from '../cpu/definition'
import type { EventSink } from '../capture/event-sink'
import type { Origin } from '../model/events'
import { type NetworkSettings, SimulatedNetwork } from '../cpu/network/simulated-network'
import { pipelineSink } from '../capture/pipeline/observer'
import { Pipeline } from '../cpu/pipeline'
import { seededRandom } from '../model/random'
import type { ResourceStrategyConfig } from '../cpu/shared-settings'
import { Board } from './board'
import { createIsa, type DemoType, type Payloads } from './isa'
import { TaskServer, type Twist } from './server'
import { initialTasks, type Task, TITLES } from './tasks'

export interface AppOptions {
  clock: Clock
  sink: EventSink | undefined
  seed: number
  /** A simulation sets this, so that its ids are the same on every run. */
  idSeed: number | undefined
  taskCount: number
  /** The board to begin with, in place of `taskCount` stock tasks. */
  tasks?: ReadonlyMap<number, Task>
  slots: number
  timeout: Milliseconds
  strategies: readonly ResourceStrategyConfig[]
  network: Partial<NetworkSettings>
  /** Pads every payload with this much text. */
  payloadBytes?: number
  onChange?: () => void
}

export interface ActOptions {
  origin?: Origin
  tag?: string
  twist?: Twist
}

export interface Action {
  instruction: QueuedInstruction | undefined
  /** Never rejects. */
  ended: Promise<void>
}

const READS: readonly DemoType[] = ['task.refresh', 'task.sync']
const PROSE = `${TITLES.join('. ')}. `

export class App {
  readonly board: Board
  readonly server: TaskServer
  readonly network: SimulatedNetwork
  readonly pipeline: Pipeline
  private lastTaskId: number
  private actions = 0
  private retired = false
  private readonly padding: string

  constructor(readonly options: AppOptions) {
    const { clock, sink, seed, idSeed, taskCount, payloadBytes = 0, onChange = () => {} } = options
    const { tasks = initialTasks(taskCount) } = options
    this.lastTaskId = Math.max(taskCount, ...tasks.keys())
    this.padding = PROSE.repeat(Math.ceil(payloadBytes / PROSE.length))
    this.board = new Board(new Map(tasks), onChange)
    this.server = new TaskServer(new Map(tasks), clock, seededRandom(seed ^ 0x5e7e), (message) => {
      if (!this.retired) this.pipeline.interrupt(message)
    })
    this.network = new SimulatedNetwork({
      ...options.network,
      server: (request) => this.server.serve(request),
      clock,
      seed,
    })
    this.pipeline = new Pipeline<ISADefinition>({
      isa: createIsa(this.board, options.timeout),
      maxConcurrency: options.slots,
      strategies: [...options.strategies, { pattern: 'board', strategy: 'read-write' }],
      defaultStrategy: 'serial',
      transport: this.network,
      callSources: idSeed === undefined,
      seed: idSeed,
      clock,
      sink: sink && pipelineSink(sink),
    })
    this.pipeline.on<Task>('task.changed', ({ data }) => {
      this.act('task.sync', { id: data.id, task: data }, { origin: 'sse' })
    })
    this.pipeline.start()
  }

  nextTaskId(): number {
    return ++this.lastTaskId
  }

  /** Dispatches, and marks the task as pending until the instruction ends. */
  act<Type extends DemoType>(type: Type, payload: Payloads[Type], options: ActOptions = {}): Action {
    const { origin = 'user', twist, tag = twist && 'scripted' } = options
    const note = this.padding && `${++this.actions} ${this.padding}`.slice(0, this.options.payloadBytes)
    const changed = 'id' in payload && !READS.includes(type) ? (payload.id as number) : undefined
    const result = this.pipeline.dispatch(type, note ? { ...payload, note } : payload, origin, {
      tags: tag ? [tag] : undefined,
    })
    const instruction = tag ? this.pipeline.getInstructionsByTags([tag]).at(-1) : undefined
    const correlationId = instruction?.context.correlationId ?? ''
    if (twist) this.server.twists.set(correlationId, twist)
    if (changed !== undefined) this.board.countPending(changed, 1)
    const end = (): void => {
      if (twist) this.server.twists.delete(correlationId)
      if (changed !== undefined) this.board.countPending(changed, -1)
    }
    return { instruction, ended: result.then(end, end) }
  }

  /** Lets what is under way finish, then lets go of the sink. */
  retire(): void {
    const { clock } = this.options
    const check = (): void => {
      const { schActiveSize, schPendingSize } = this.pipeline.getStatus()
      if (schActiveSize + schPendingSize > 0) return void clock.after(1000, check)
      this.retired = true
      this.pipeline.reset()
    }
    check()
  }
}
