import type { CPUEvent } from '../../src/model/events'
import { type DemoSettings, resolveSettings } from '../../src/demo/run'
import { Simulation, type SimulationOptions } from '../../src/demo/simulation'
import { memorySink } from './memory-sink'

export const DEMO_ORIGIN = 1_750_000_000_000

interface RunDemoOptions
  extends Partial<DemoSettings>, Pick<SimulationOptions, 'slots' | 'strategies' | 'payloadBytes'> {
  /** Milliseconds of traffic; 20,000 if `events` is not given either. */
  duration?: number
  events?: number
  /** False cuts the run off with instructions still in flight. */
  finish?: boolean
}

/** The events of a demo scenario on the virtual clock, from `DEMO_ORIGIN` on, in the order they were recorded. */
export async function runDemo(options: RunDemoOptions = {}): Promise<CPUEvent[]> {
  const { events, duration = events === undefined ? 20_000 : undefined, finish = true } = options
  const sink = memorySink()
  const simulation = new Simulation(resolveSettings(options), { ...options, origin: DEMO_ORIGIN, sink })
  await simulation.run({ events, duration })
  if (finish) await simulation.finish()
  return sink.events
}
