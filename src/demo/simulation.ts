import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { EventSink } from '../capture/event-sink'
import { nextTask } from '../model/next-task'
import { VirtualClock } from '../model/virtual-clock'
import { type DemoSettings, prepareRun, type RunOptions } from './run'
import { SCENARIO_NAMES } from './scenario-names'
import type { Traffic } from './traffic'

/** Real time spent between two turns of the event loop. */
const SLICE: Milliseconds = 10
/** No chain of promise jobs in the demo goes on for longer without recording an event. */
const QUIET_JOBS = 4

export interface SimulationOptions extends Pick<RunOptions, 'payloadBytes' | 'slots' | 'strategies'> {
  origin: EpochMilliseconds
  sink?: EventSink
  signal?: AbortSignal
  onSlice?: () => unknown
}

/** One scenario on the virtual clock, run as fast as it can be without holding the thread. */
export class Simulation {
  readonly clock: VirtualClock
  readonly traffic: Traffic
  events = 0
  lastEventAt: EpochMilliseconds

  constructor(
    settings: DemoSettings,
    private readonly options: SimulationOptions,
  ) {
    const { origin, sink, payloadBytes, slots, strategies } = options
    this.clock = new VirtualClock((this.lastEventAt = origin))
    const counting: EventSink = {
      enabled: true,
      record: (event, at) => {
        this.events++
        this.lastEventAt = Math.max(this.lastEventAt, at)
        if (sink?.enabled) sink.record(event, at)
      },
    }
    const idSeed = settings.seed * SCENARIO_NAMES.length + SCENARIO_NAMES.indexOf(settings.scenario)
    this.traffic = prepareRun(settings, {
      clock: this.clock,
      sink: counting,
      idSeed,
      payloadBytes,
      slots,
      strategies,
    })
    this.traffic.start()
  }

  /** Runs until there are that many events, or until that time since the origin. */
  async run({
    events = Infinity,
    duration = Infinity,
  }: {
    events?: number
    duration?: Milliseconds
  }): Promise<void> {
    const { signal, onSlice } = this.options
    const limit = this.clock.origin + duration
    let sliceEnd = performance.now() + SLICE
    signal?.throwIfAborted()
    for (let steps = 1; this.events < events && this.clock.step(limit); steps++) {
      // A task for each timer, as `advance` takes, would cost more than the simulation itself.
      for (let quiet = 0, seen = this.events; quiet < QUIET_JOBS; quiet++) {
        await undefined
        if (seen !== this.events) [quiet, seen] = [0, this.events]
      }
      if (steps % 8 > 0 || performance.now() < sliceEnd) continue
      await onSlice?.()
      await nextTask()
      signal?.throwIfAborted()
      sliceEnd = performance.now() + SLICE
    }
  }

  /** Stops the traffic, and lets every instruction end. */
  async finish(): Promise<void> {
    this.traffic.stop()
    await this.run({})
  }
}
