import type { Milliseconds } from '../model/clock'
import { type Random, seededRandom } from '../model/random'
import type { App } from './app'
import type { Twist } from './server'
import { COLUMNS, DAYS, POINTS, TITLES } from './tasks'

/** Scenarios stage their causes on this task and day, which ordinary traffic leaves alone. */
export const STAGE = { id: 1, day: 'mon' } as const

const ORDINARY_DAYS = DAYS.filter((day) => day !== STAGE.day)
const MAX_EXTRA_TASKS = 3
/** Users give up on an app that is this far behind, which keeps an overloaded demo's memory bounded. */
const LONGEST_QUEUE = 500

const ORDINARY_MIX = {
  update: 20,
  move: 10,
  complete: 4,
  schedule: 10,
  refresh: 26,
  load: 10,
  search: 6,
  createOrArchive: 2,
  teammate: 4,
}
export type Mix = typeof ORDINARY_MIX
export type Activity = keyof Mix

export interface TrafficPlan {
  mix?: Partial<Mix>
  twist?(activity: Activity, random: Random): Twist | undefined
  script?(traffic: Traffic): void
}

/** The people who use the board. When they act, and on what, comes from the seed alone. */
export class Traffic {
  readonly random: Random
  pace = 1
  private readonly activities: Activity[]
  private readonly timers = new Set<() => void>()
  private readonly extraTasks: number[] = []

  constructor(
    readonly app: App,
    readonly rate: number,
    private readonly plan: TrafficPlan,
  ) {
    this.random = seededRandom(app.options.seed ^ 0x7aff1c)
    const weights = Object.entries({ ...ORDINARY_MIX, ...plan.mix }) as [Activity, number][]
    this.activities = weights.flatMap(([activity, weight]) => Array<Activity>(weight).fill(activity))
  }

  start(): void {
    const arrive = (): void => {
      if (this.app.pipeline.getStatus().schPendingSize < LONGEST_QUEUE) this.doSomething()
      this.after((-1000 * Math.log(1 - this.random())) / (this.rate * this.pace), arrive)
    }
    this.after(0, arrive)
    this.plan.script?.(this)
  }

  stop(): void {
    for (const cancel of this.timers) cancel()
    this.timers.clear()
  }

  after(delay: Milliseconds, callback: () => void): void {
    const cancel = this.app.options.clock.after(delay, () => {
      this.timers.delete(cancel)
      callback()
    })
    this.timers.add(cancel)
  }

  every(period: Milliseconds, first: Milliseconds, callback: (round: number) => void, round = 0): void {
    this.after(first, () => {
      callback(round)
      this.every(period, period, callback, round + 1)
    })
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[Math.floor(this.random() * items.length)]
  }

  pickTask(): number {
    return STAGE.id + 1 + Math.floor(this.random() * (this.app.options.taskCount - 1))
  }

  doSomething(
    activity = this.pick(this.activities),
    id = this.pickTask(),
    twist = this.plan.twist?.(activity, this.random),
  ): unknown {
    const { app } = this
    // The user has deleted it.
    if (!app.board.get(id)) return undefined
    switch (activity) {
      case 'update':
        return app.act('task.update', { id, points: this.pick(POINTS) }, { twist })
      case 'move': {
        const column = this.pick(COLUMNS.filter((other) => other !== app.board.get(id)?.column))
        return app.act('task.move', { id, column }, { twist })
      }
      case 'complete':
        return app.act('task.complete', { id }, { twist })
      case 'schedule':
        return app.act('schedule.update', { id, day: this.pick(ORDINARY_DAYS) }, { twist })
      case 'refresh':
        return app.act('task.refresh', { id }, { twist, origin: 'system' })
      case 'load':
        return app.act('board.load', {}, { twist, origin: 'system', tag: 'board' })
      case 'search':
        return this.type(this.pick(TITLES).toLowerCase())
      case 'createOrArchive':
        return this.createOrArchive()
      case 'teammate':
        return app.server.changeElsewhere(id, { points: this.pick(POINTS) })
    }
  }

  private type(title: string): void {
    const search = (length: number): unknown =>
      this.app.act('task.search', { text: title.slice(0, length) }, { tag: 'search' })
    search(2)
    this.after(20 + 100 * this.random(), () => search(3))
  }

  private createOrArchive(): void {
    const oldest = this.extraTasks.length >= MAX_EXTRA_TASKS ? this.extraTasks.shift() : undefined
    if (oldest !== undefined) return void this.app.act('task.archive', { id: oldest }, { tag: 'board' })
    const id = this.app.nextTaskId()
    this.extraTasks.push(id)
    this.app.act('task.create', { id, title: `Triage report ${id}` }, { tag: 'board' })
  }
}
