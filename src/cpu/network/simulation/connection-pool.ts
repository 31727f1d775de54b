import type { Clock, EpochMilliseconds, Milliseconds } from '../../../model/clock'
import type { Protocol } from './settings'

const LIMITS = {
  h2: { connections: 1, streams: 100 },
  'http/1.1': { connections: 6, streams: 1 },
}
const IDLE_TIMEOUT: Milliseconds = 30_000

export interface Connection {
  /** From 1, per origin. */
  readonly generation: number
  readonly protocol: Protocol
  /** False while its first user is still setting it up. */
  ready: boolean
  /** It looks open, but nothing sent on it arrives. */
  stale: boolean
  users: number
  lastUsedAt: EpochMilliseconds
}

export type ConnectionWaiter = (connection: Connection) => void

/** One origin's connections, its entry in the DNS cache, and the attempts that wait, in arrival order. */
export class ConnectionPool {
  resolvedUntil: EpochMilliseconds = -Infinity
  private readonly connections = new Set<Connection>()
  private readonly waiters = new Set<ConnectionWaiter>()
  private generation = 0

  constructor(
    readonly originKey: string,
    readonly secure: boolean,
    private readonly clock: Clock,
    private readonly protocol: () => Protocol,
  ) {}

  /** A connection that is not `ready` is the caller's to set up. With none to give, the caller must `wait`. */
  acquire(): Connection | undefined {
    return this.waiters.size === 0 ? this.take() : undefined
  }

  /** Returns the function that leaves the queue. */
  wait(waiter: ConnectionWaiter): () => void {
    this.waiters.add(waiter)
    return () => this.waiters.delete(waiter)
  }

  markReady(connection: Connection): void {
    connection.ready = true
    this.serveWaiters()
  }

  release(connection: Connection, reusable: boolean): void {
    connection.users--
    connection.lastUsedAt = this.clock.now()
    if (!reusable) this.connections.delete(connection)
    this.serveWaiters()
  }

  /** Closes the idle connections that are as old as a silent one, since they have probably died too. */
  distrust(silent: Connection): void {
    for (const connection of this.connections) {
      if (connection === silent || connection.users === 0) this.connections.delete(connection)
    }
  }

  makeStale(): void {
    for (const connection of this.connections) connection.stale ||= connection.ready
  }

  /** Requests under way finish on the connections they have. */
  closeAll(): void {
    this.connections.clear()
    this.resolvedUntil = -Infinity
    this.serveWaiters()
  }

  private serveWaiters(): void {
    for (const waiter of this.waiters) {
      const connection = this.take()
      if (!connection) return
      this.waiters.delete(waiter)
      waiter(connection)
    }
  }

  private take(): Connection | undefined {
    const now = this.clock.now()
    const protocol = this.protocol()
    for (const connection of this.connections) {
      const expired = connection.users === 0 && now - connection.lastUsedAt > IDLE_TIMEOUT
      if (expired || connection.protocol !== protocol) {
        this.connections.delete(connection)
      } else if (connection.ready && connection.users < LIMITS[protocol].streams) {
        connection.users++
        return connection
      }
    }
    if (this.connections.size >= LIMITS[protocol].connections) return undefined
    const generation = ++this.generation
    const connection = { generation, protocol, ready: false, stale: false, users: 1, lastUsedAt: now }
    this.connections.add(connection)
    return connection
  }
}
