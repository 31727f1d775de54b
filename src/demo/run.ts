import type { Clock } from '../model/clock'
import type { EventSink } from '../capture/event-sink'
import { NETWORK_PROFILES, type NetworkProfileName } from '../cpu/network/simulated-network'
import type { ResourceStrategyConfig } from '../cpu/shared-settings'
import { App } from './app'
import { SCENARIO_NAMES, type ScenarioName } from './scenario-names'
import { SCENARIOS, USUAL_TIMEOUT } from './scenarios'
import { initialTasks, type Task, TITLES } from './tasks'
import { Traffic } from './traffic'

export const MAX_RATE = 1000

export interface DemoSettings {
  scenario: ScenarioName
  seed: number
  /** Ordinary actions a second. What a scenario stages comes on top. */
  rate: number
  profile: NetworkProfileName
}

export interface RunOptions {
  clock: Clock
  sink: EventSink | undefined
  idSeed?: number
  payloadBytes?: number
  slots?: number
  /** Ahead of the scenario's own. */
  strategies?: readonly ResourceStrategyConfig[]
  arrange?: (tasks: Map<number, Task>) => Map<number, Task>
  onChange?: () => void
}

export function resolveSettings(given: Partial<DemoSettings> = {}): DemoSettings {
  const { scenario = 'steady', seed = 1, rate = 10 } = given
  if (!SCENARIO_NAMES.includes(scenario)) {
    throw new RangeError(`There is no scenario "${scenario}". Use one of ${SCENARIO_NAMES.join(', ')}.`)
  }
  const { profile = SCENARIOS[scenario].profile ?? 'wifi' } = given
  if (!Object.hasOwn(NETWORK_PROFILES, profile)) {
    const names = Object.keys(NETWORK_PROFILES).join(', ')
    throw new RangeError(`There is no network profile "${profile}". Use one of ${names}.`)
  }
  if (!Number.isInteger(seed)) throw new RangeError(`The seed must be a whole number, not ${seed}.`)
  if (typeof rate !== 'number' || !(rate > 0 && rate <= MAX_RATE)) {
    throw new RangeError(`The rate must be above 0 and at most ${MAX_RATE} actions a second, not ${rate}.`)
  }
  return { scenario, seed, rate, profile }
}

/** A fresh app and the traffic of one scenario on it, not yet started. */
export function prepareRun(
  { scenario: name, seed, rate, profile }: DemoSettings,
  options: RunOptions,
): Traffic {
  const scenario = SCENARIOS[name]
  // A busier board is a bigger one, so that a high rate is not just one long queue.
  const taskCount = Math.max(TITLES.length, Math.ceil(rate / 4))
  const app = new App({
    ...options,
    seed,
    idSeed: options.idSeed,
    taskCount,
    tasks: options.arrange?.(initialTasks(taskCount)),
    slots: options.slots ?? Math.max(6, Math.ceil(rate / 4)),
    timeout: scenario.timeout ?? USUAL_TIMEOUT,
    strategies: [...(options.strategies ?? []), ...(scenario.strategies ?? [])],
    network: { ...scenario.network, profile },
  })
  return new Traffic(app, rate, scenario)
}
