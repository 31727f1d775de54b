import type { EpochMilliseconds, Milliseconds } from '../model/clock'
import type { EventSink } from '../capture/event-sink'
import { type DemoSettings, resolveSettings } from './run'
import { Simulation } from './simulation'

/** A pilot run of this many events shows how many a second a scenario makes. */
const PILOT_EVENTS = 20_000
/** This much time is left for the last instructions to end, so that no event lies after `endAt`. */
const WIND_DOWN: Milliseconds = 10_000
const PACING_STEP: Milliseconds = 2000

export interface GenerateOptions extends Partial<DemoSettings> {
  /** At least this many are made: the last instructions are allowed to end. */
  events: number
  sink: EventSink
  /** Pads every instruction's payload with this much text. */
  payloadBytes?: number
  /** The run ends within seconds before this time, which is now by default. */
  endAt?: EpochMilliseconds
  /** Rejects with the signal's reason. */
  signal?: AbortSignal
  /** Called between slices of about 10 ms, and at the end. Return a promise to make the run wait. */
  onProgress?: (progress: { events: number; total: number }) => unknown
}

export interface Generated {
  events: number
  start: EpochMilliseconds
  end: EpochMilliseconds
}

/** Refuses what could not run, so that a caller can check before it makes room for the events. */
export function checkGenerateOptions(options: Omit<GenerateOptions, 'sink'>): DemoSettings {
  const events = options?.events
  if (!Number.isFinite(events) || events <= 0)
    throw new RangeError(`\`events\` must be a number above 0, not ${events}.`)
  return resolveSettings(options)
}

/** Runs the real pipeline on the virtual clock. One seed gives the same run every time. */
export async function generate(options: GenerateOptions): Promise<Generated> {
  const { events, sink, payloadBytes, signal, onProgress, endAt = Date.now() } = options
  const settings = checkGenerateOptions(options)

  const pilot = new Simulation(settings, { origin: Math.floor(endAt), signal, payloadBytes })
  await pilot.run({ events: Math.min(events, PILOT_EVENTS) })
  const eventsPerMs = pilot.events / (pilot.clock.now() - pilot.clock.origin)
  await pilot.finish()
  // A short run is its own pilot, so its length is known exactly. A long one is paced to fit an estimate.
  const paced = events > PILOT_EVENTS
  const duration = paced ? events / eventsPerMs : pilot.lastEventAt - pilot.clock.origin
  const origin = Math.floor(endAt) - Math.ceil(duration + (paced ? WIND_DOWN : 0))

  const report = (): unknown => onProgress?.({ events: Math.min(run.events, events), total: events })
  const run: Simulation = new Simulation(settings, { origin, sink, signal, payloadBytes, onSlice: report })
  if (paced) {
    run.traffic.every(PACING_STEP, PACING_STEP, () => {
      const timeLeft = Math.max(1, origin + duration - run.clock.now())
      const needed = (events - run.events) / timeLeft / eventsPerMs
      run.traffic.pace = Math.min(4, Math.max(0.5, needed ** 2))
    })
  }
  await run.run({ events })
  await run.finish()
  await report()
  return { events: run.events, start: origin, end: run.lastEventAt }
}
