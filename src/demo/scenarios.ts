import type { Milliseconds } from '../model/clock'
import type { NetworkProfileName, NetworkSettings } from '../cpu/network/simulated-network'
import type { ResourceStrategyConfig } from '../cpu/shared-settings'
import type { ScenarioName } from './scenario-names'
import type { Twist } from './server'
import { POINTS } from './tasks'
import { STAGE, type Traffic, type TrafficPlan } from './traffic'

export interface Scenario extends TrafficPlan {
  profile?: NetworkProfileName
  network?: Partial<NetworkSettings>
  timeout?: Milliseconds
  strategies?: ResourceStrategyConfig[]
}

export const USUAL_TIMEOUT: Milliseconds = 3000

const { id, day } = STAGE
const SCRIPTED = { tag: 'scripted' }
const pointsOf = (round: number): number => POINTS[(round + 2) % POINTS.length]
const STEADY_FAULTS: Twist[] = [
  { refuse: 409 },
  { refuse: 500 },
  { thinkTime: 2 * USUAL_TIMEOUT },
  { refuse: 422 },
]

/** The next connection is refused once, so that a request is retried and a new connection is set up. */
function dropConnection(traffic: Traffic): void {
  const { network, options } = traffic.app
  network.closeConnections()
  network.configure({ faults: { connect: 1 } })
  traffic.doSomething('load')
  network.configure({ faults: options.network.faults })
}

export const SCENARIOS: Record<ScenarioName, Scenario> = {
  /** A little of everything: a quick double edit, a failure in about 60 actions, a dropped connection. */
  steady: {
    network: { faults: { ipv6: 0.25 } },
    script(traffic) {
      const actions = (count: number): Milliseconds => (1000 * count) / traffic.rate
      traffic.every(actions(17), actions(4), () => {
        const task = traffic.pickTask()
        traffic.doSomething('schedule', task)
        traffic.after(15, () => traffic.doSomething('update', task))
      })
      traffic.every(actions(52), actions(22), (round) => {
        const activity = traffic.pick(['update', 'move', 'schedule'] as const)
        traffic.doSomething(activity, undefined, STEADY_FAULTS[round % STEADY_FAULTS.length])
      })
      traffic.every(7000, 1200, () => dropConnection(traffic))
    },
  },

  /**
   * Every 5 s, `schedule.rebuild` holds `schedule:mon` for about 0.8 s. A `schedule.update` waits for it while
   * first in line for `task:1`, and three edits of that task wait behind. The last of them is the slowest.
   */
  'hot-resource': {
    script(traffic) {
      const { app } = traffic
      traffic.every(5000, 500, (round) => {
        app.act(
          'schedule.rebuild',
          { day },
          { origin: 'system', twist: { thinkTime: 750 + 100 * traffic.random() } },
        )
        traffic.after(10, () => app.act('schedule.update', { id, day }, SCRIPTED))
        traffic.after(20, () => app.act('task.complete', { id }, SCRIPTED))
        traffic.after(30, () => app.act('task.move', { id, column: 'doing' }, SCRIPTED))
        traffic.after(40, () => app.act('task.update', { id, points: pointsOf(round) }, SCRIPTED))
      })
    },
  },

  /** One response body in 14 stalls for 1.2 to 2.4 s, so READ makes the p99. Resets cause retries besides. */
  'flaky-network': {
    profile: '4g',
    timeout: 10_000,
    network: {
      faults: { connect: 0.1, ipv6: 0.3, reset: 0.02, body: 0.02 },
      longTail: { phase: 'READ', rate: 0.07, delay: 1200 },
    },
  },

  /** The server refuses most `task.move`s with 409. Other edits rarely fail, and then with 500. */
  'rollback-storm': {
    mix: { move: 35 },
    twist(activity, random) {
      if (activity === 'move')
        return random() < 0.7 ? { refuse: 409, thinkTime: 150 + 200 * random() } : undefined
      return activity === 'update' && random() < 0.04 ? { refuse: 500 } : undefined
    },
  },

  /**
   * After 1 s and then every 8 s, a `schedule.update` of `task:1` goes out on a connection that has silently
   * died. It waits 6 s for its first byte, until the watchdog retries it on a new one. A `task.update` waits behind.
   */
  'stale-connection': {
    // With this many schedule updates, enough have ended by the time that the stuck one recovers to show it as a stall.
    mix: { schedule: 30 },
    timeout: 15_000,
    network: { watchdog: 6000 },
    script(traffic) {
      const { app } = traffic
      traffic.every(8000, 1000, (round) => {
        app.network.makeConnectionsStale()
        app.act('schedule.update', { id, day }, SCRIPTED)
        // Later requests get a sound connection, which leaves exactly one request stuck.
        app.network.closeConnections()
        traffic.after(2500, () => app.act('task.update', { id, points: pointsOf(round) }, SCRIPTED))
      })
    },
  },

  /** `task:1` is `out-of-order`. Every 4 s a slow `task.refresh` of it lands after a later `task.update`, and undoes it. */
  race: {
    mix: { load: 0 },
    strategies: [{ pattern: `task:${id}`, strategy: 'out-of-order' }],
    script(traffic) {
      const { app } = traffic
      traffic.every(4000, 500, (round) => {
        app.act('task.refresh', { id }, { origin: 'system', twist: { thinkTime: 900 } })
        traffic.after(250, () => app.act('task.update', { id, points: pointsOf(round) }, SCRIPTED))
      })
    },
  },

  /** Every 5 s, 60 edits and reads arrive at once, and queue for their tasks and for the slots. */
  burst: {
    script(traffic) {
      traffic.every(5000, 500, () => {
        for (let count = 0; count < 60; count++) {
          traffic.doSomething(traffic.pick(['update', 'move', 'refresh', 'load'] as const))
        }
      })
    },
  },

  /** Ordinary traffic on a sound network, with nothing staged: what a recording with no finding looks like. */
  healthy: {},
}
