import { type Clock, realClock } from '../model/clock'
import type { EventSink } from '../capture/event-sink'
import { VirtualClock } from '../model/virtual-clock'
import type { BoardState } from './board'
import { addedTo, type BoardEdits, NO_EDITS, withEdits } from './edits'
import type { DemoType, Payloads } from './isa'
import { type DemoSettings, prepareRun, resolveSettings } from './run'
import type { Twist } from './server'
import { type Column, type Day, nextPoints } from './tasks'
import type { Traffic } from './traffic'

export const OUTCOMES = ['success', 'failure', 'conflict', 'timeout'] as const
export type Outcome = (typeof OUTCOMES)[number]

const MAX_CLICKS = 8

/** An instruction that a click dispatched. */
export interface Click {
  readonly instructionId: string
  readonly type: DemoType
  readonly status: 'pending' | 'committed' | 'failed' | 'cancelled'
}

export interface DemoState extends BoardState {
  readonly running: boolean
  readonly settings: DemoSettings
  readonly clicks: readonly Click[]
}

export class Demo {
  private settings: DemoSettings
  private traffic: Traffic
  private running = false
  private runs = 0
  private clicks: Click[] = []
  /** The ids of the tasks that the user added, and of the stock tasks that they deleted. */
  private added: number[] = []
  private deleted: readonly number[] = []
  private state: DemoState | undefined
  private notifying = false
  private readonly listeners = new Set<(state: DemoState) => void>()

  /** Without a sink, it records to the page's recorder. */
  constructor(private readonly options: { sink?: EventSink; clock?: Clock; edits?: BoardEdits } = {}) {
    this.settings = resolveSettings(options.edits?.whole?.settings)
    this.traffic = this.prepare(options.edits ?? NO_EDITS)
  }

  getState(): DemoState {
    const { running, settings, clicks } = this
    return (this.state ??= { ...this.traffic.app.board.getState(), running, settings, clicks })
  }

  getEdits(): BoardEdits {
    const { confirmed } = this.traffic.app.board
    return {
      added: this.added.flatMap((id) => confirmed.get(id) ?? []),
      deleted: this.deleted.filter((id) => !confirmed.has(id)),
      whole: { settings: this.settings, tasks: [...confirmed.values()] },
    }
  }

  /** Calls back after each group of changes. Returns the undo. */
  subscribe(listener: (state: DemoState) => void): () => void {
    this.listeners.add(listener)
    return () => void this.listeners.delete(listener)
  }

  /** Settings left out take their defaults. Other settings than the last stop it, and keep only the user's edits. */
  configure(settings?: Partial<DemoSettings>): void {
    const next = resolveSettings(settings)
    if (JSON.stringify(next) !== JSON.stringify(this.settings)) {
      this.settings = next
      this.reset({ ...this.getEdits(), whole: undefined })
    }
    this.changed()
  }

  start(settings?: Partial<DemoSettings>): void {
    this.configure(settings)
    if (!this.running) this.traffic.start()
    this.running = true
    this.changed()
  }

  /** Stops the traffic. What is under way finishes. */
  stop(): void {
    this.traffic.stop()
    this.running = false
    this.changed()
  }

  /** Stops, and puts the board, the server and the seed back to their beginning. */
  reset(edits = NO_EDITS): void {
    this.stop()
    this.traffic.app.retire()
    this.traffic = this.prepare(edits)
    this.clicks = []
  }

  createTask(title: string): string {
    const id = this.traffic.app.nextTaskId()
    this.added.push(id)
    return this.click('task.create', { id, title })
  }

  deleteTask(id: number): string {
    if (id <= this.traffic.app.options.taskCount) this.deleted = [...this.deleted, id]
    return this.click('task.archive', { id })
  }

  updateTask(id: number, change: { title?: string; points?: number }): string {
    return this.click('task.update', { id, ...change })
  }

  moveTask(id: number, column: Column): string {
    return this.click('task.move', { id, column })
  }

  completeTask(id: number): string {
    return this.click('task.complete', { id })
  }

  scheduleTask(id: number, day: Day): string {
    return this.click('schedule.update', { id, day })
  }

  search(text: string): string {
    return this.click('task.search', { text, show: true })
  }

  /**
   * Edits one task, slowly enough to watch, with the given outcome. For `conflict` two edits want the task
   * at once, and the id is that of the one that waits.
   */
  cause(outcome: Outcome): string {
    if (!OUTCOMES.includes(outcome)) {
      throw new RangeError(`There is no outcome "${outcome}". Use one of ${OUTCOMES.join(', ')}.`)
    }
    const { tasks } = this.getState()
    if (tasks.length === 0) throw new RangeError('There is no task to edit. Add one, or reset the board.')
    const { id, points, column } = tasks.slice(1).find(({ pending }) => !pending) ?? tasks[1] ?? tasks[0]
    const thinkTime = outcome === 'timeout' ? 2 * this.traffic.app.options.timeout : 600
    const refuse = outcome === 'failure' ? 500 : undefined
    const edit = this.click('task.update', { id, points: nextPoints(points) }, { thinkTime, refuse })
    return outcome === 'conflict' ? this.moveTask(id, column === 'doing' ? 'todo' : 'doing') : edit
  }

  private click<Type extends DemoType>(type: Type, payload: Payloads[Type], twist?: Twist): string {
    const { instruction, ended } = this.traffic.app.act(type, payload, { tag: 'click', twist })
    if (!instruction) throw new Error(`The demo's pipeline refused "${type}".`)
    const click: Click = { instructionId: instruction.id, type, status: 'pending' }
    this.clicks = [click, ...this.clicks].slice(0, MAX_CLICKS)
    this.changed()
    void ended.then(() => {
      const status = instruction.status as Click['status']
      this.clicks = this.clicks.map((other) => (other === click ? { ...click, status } : other))
      this.changed()
    })
    return instruction.id
  }

  private prepare(edits: BoardEdits): Traffic {
    const { sink, clock = realClock } = this.options
    const idSeed = clock instanceof VirtualClock ? this.settings.seed + 1_000_003 * this.runs++ : undefined
    const traffic = prepareRun(this.settings, {
      sink,
      clock,
      idSeed,
      arrange: (stock) => withEdits(stock, edits),
      onChange: () => this.changed(),
    })
    this.added = addedTo(traffic.app.options.taskCount, edits).map(({ id }) => id)
    this.deleted = edits.deleted
    return traffic
  }

  private changed(): void {
    this.state = undefined
    if (this.notifying || this.listeners.size === 0) return
    this.notifying = true
    queueMicrotask(() => {
      this.notifying = false
      for (const listener of this.listeners) listener(this.getState())
    })
  }
}
