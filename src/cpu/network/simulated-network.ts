import { realClock, type Clock } from '../../model/clock'
import { isThenable } from '../../model/errors'
import { seededRandom, type Random } from '../../model/random'
import type { World } from './simulation/attempt'
import { runAttempts } from './simulation/attempts'
import { Conditions } from './simulation/conditions'
import { ConnectionPool } from './simulation/connection-pool'
import { DEFAULT_SETTINGS, type NetworkSettings, type SimulatedServer } from './simulation/settings'
import { Tracer, type TraceOptions } from '../../capture/network/tracer'
import type {
  TraceListener,
  TraceSubscription,
  Transport,
  TransportRequest,
  TransportResponse,
} from '../../capture/network/transport'

export { NETWORK_PROFILES } from './simulation/settings'
export type {
  FaultRates,
  LongTail,
  NetworkProfile,
  NetworkProfileName,
  NetworkSettings,
  ServerReply,
  SimulatedServer,
} from './simulation/settings'

export interface SimulatedNetworkOptions extends Partial<NetworkSettings>, TraceOptions {
  server: SimulatedServer
  clock?: Clock
  /** On a virtual clock, one seed gives one run. */
  seed?: number
  origin?: string
}

/** A network with no sockets: connections, delays and faults are drawn from a seed and played on a clock. */
export class SimulatedNetwork implements Transport {
  private readonly world: World
  private readonly random: Random
  private readonly origin: string
  private readonly pools = new Map<string, ConnectionPool>()

  constructor(options: SimulatedNetworkOptions) {
    const {
      server,
      clock = realClock,
      seed = 1,
      origin = 'https://api.example.com',
      redactOrigin,
      ...settings
    } = options
    if (typeof server !== 'function') {
      throw new TypeError('A SimulatedNetwork needs a `server`: a function from a request to its reply.')
    }
    this.origin = new URL(origin).origin
    this.random = seededRandom(seed)
    this.world = {
      clock,
      tracer: new Tracer(clock, 'simulated', redactOrigin),
      conditions: new Conditions(merge(DEFAULT_SETTINGS, settings), this.random),
      poolFor: (url) => this.poolFor(url),
      serve(request) {
        try {
          const reply = server(request)
          if (reply && !isThenable(reply)) return reply
          throw new TypeError(
            'The `server` must return its reply at once. For a delay, give it a `thinkTime`.',
          )
        } catch (error) {
          return { status: 500, body: { error: String(error) } }
        }
      },
    }
  }

  send(request: TransportRequest): Promise<TransportResponse> {
    return runAttempts(this.world, request)
  }

  subscribe(listener: TraceListener, options?: { capacity?: number }): TraceSubscription {
    return this.world.tracer.subscribe(listener, options?.capacity)
  }

  /** Changes the given settings from now on. One given as `undefined` goes back to its default. */
  configure(settings: Partial<NetworkSettings>): void {
    this.world.conditions = new Conditions(merge(this.world.conditions.settings, settings), this.random)
  }

  /** Every open connection dies silently: what is sent on it from now on waits for the watchdog. */
  makeConnectionsStale(): void {
    for (const pool of this.pools.values()) pool.makeStale()
  }

  /** Closes every connection and empties the DNS cache, so that the next request starts cold. */
  closeConnections(): void {
    for (const pool of this.pools.values()) pool.closeAll()
  }

  private poolFor(url: string): ConnectionPool {
    const origin =
      /^\/(?!\/)/.test(url) || !URL.canParse(url, this.origin)
        ? this.origin
        : new URL(url, this.origin).origin
    let pool = this.pools.get(origin)
    if (!pool) {
      const { world } = this
      const secure = origin.startsWith('https:')
      pool = new ConnectionPool(
        world.tracer.originKey(origin),
        secure,
        world.clock,
        () => world.conditions.profile.protocol,
      )
      this.pools.set(origin, pool)
    }
    return pool
  }
}

function merge(settings: NetworkSettings, changes: Partial<NetworkSettings>): NetworkSettings {
  const given = Object.entries({ ...settings, ...changes }).filter(([, value]) => value !== undefined)
  return { ...DEFAULT_SETTINGS, ...Object.fromEntries(given) }
}
