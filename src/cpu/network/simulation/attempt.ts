import type { Clock, EpochMilliseconds } from '../../../model/clock'
import { AttemptTrace } from '../../../capture/network/attempt-trace'
import type { Tracer } from '../../../capture/network/tracer'
import {
  NetworkError,
  type TransportRequest,
  type TransportResponse,
} from '../../../capture/network/transport'
import type { Conditions } from './conditions'
import type { Connection, ConnectionPool } from './connection-pool'
import { planHandshake } from './handshake'
import { Script, type Steps } from './script'
import type { ServerReply } from './settings'

const HEADER_BYTES = 400
const DECODED_BYTES_PER_MS = 100_000
const MAX_REDIRECTS = 20

export interface World {
  readonly clock: Clock
  readonly tracer: Tracer
  conditions: Conditions
  poolFor(url: string): ConnectionPool
  serve(request: TransportRequest): ServerReply
}

/** This is thrown to end an attempt, at the time that its script has reached. */
class Fault {
  constructor(
    readonly message: string,
    readonly kind: 'connection' | 'silence' | 'response' = 'connection',
  ) {}
}

/** One try at a request, from the wait for a connection to its terminal. */
export class Attempt {
  /** From the first byte sent, the server may have the request. */
  maybeSent = false
  hasHeaders = false
  /** False if another attempt would only fail in the same way. */
  retryable = true
  private readonly trace: AttemptTrace
  private readonly script: Script
  private pool: ConnectionPool
  private connection: Connection | undefined
  private leaveQueue: (() => void) | undefined
  private onTheWire: { sentAt: EpochMilliseconds; arrivesAt: EpochMilliseconds } | undefined

  constructor(
    private readonly world: World,
    private request: TransportRequest,
    number: number,
    private readonly onEnd: (attempt: Attempt, outcome: TransportResponse | NetworkError) => void,
  ) {
    this.pool = world.poolFor(request.url)
    this.trace = new AttemptTrace(world.tracer, request, number, this.pool.originKey, world.clock.now())
    this.script = new Script(world.clock, this.trace)
  }

  start(): void {
    this.script.run(this.run())
  }

  cancel(): void {
    this.script.stop()
    this.trace.finish('CANCELED', this.world.clock.now())
    // HTTP/2 resets the one stream; HTTP/1.1 can only close the connection.
    this.leave(this.connection?.protocol === 'h2' && this.connection.ready)
  }

  private *run(): Steps {
    let response: TransportResponse
    try {
      yield* this.connect()
      let reply = yield* this.exchange()
      for (let redirects = 0; isRedirect(reply); redirects++) {
        yield
        if (redirects === MAX_REDIRECTS) throw new Fault('Too many redirects', 'response')
        yield* this.follow(reply.status, reply.location)
        reply = yield* this.exchange()
      }
      response = this.planBody(reply)
    } catch (fault) {
      if (!(fault instanceof Fault)) throw fault
      yield
      this.fail(fault)
      return
    }
    yield
    response.diagnostics = this.trace.finish('COMPLETED', this.world.clock.now())
    this.leave(true)
    this.onEnd(this, response)
  }

  private *connect(): Steps {
    const { script, pool } = this
    const queue = script.start('QUEUE')
    let connection = (this.connection = pool.acquire())
    while (!connection) {
      this.leaveQueue = pool.wait((granted) => {
        this.connection = granted
        script.resume()
      })
      script.pass(Infinity)
      yield
      connection = this.connection
    }
    this.trace.connectionGeneration = connection.generation
    script.end(queue, { protocol: connection.protocol, reusedConnection: connection.ready })
    if (connection.ready) {
      connection.stale ||= this.world.conditions.strikes('stale')
      return
    }
    const error = planHandshake(script, pool, this.world.conditions)
    if (error) throw new Fault(error)
    yield
    pool.markReady(connection)
  }

  /** Sends the request, and plans the arrival of the headers. */
  private *exchange(): Steps<ServerReply> {
    const { script } = this
    const { conditions } = this.world
    this.maybeSent = true
    script.span('SEND', conditions.transfer(HEADER_BYTES + byteLength(this.request.body), 'SEND'))
    const sentAt = script.time
    const deadline = sentAt + conditions.settings.watchdog
    const arrivesAt = this.connection?.stale ? Infinity : sentAt + conditions.roundTrips(0.5)
    if (arrivesAt < Infinity) this.onTheWire = { sentAt, arrivesAt }
    this.waitUntil(arrivesAt, deadline)
    yield
    this.onTheWire = undefined
    const reply = this.world.serve(this.request)
    this.waitUntil(script.time + (reply.thinkTime ?? 0) + conditions.roundTrips(0.5, 'TTFB'), deadline)
    if (conditions.strikes('reset')) throw new Fault('The connection was reset')
    script.plan((at) => {
      this.hasHeaders = !isRedirect(reply)
      this.trace.single('TTFB', at)
    })
    return reply
  }

  private waitUntil(time: EpochMilliseconds, watchdogAt: EpochMilliseconds): void {
    this.script.time = Math.min(time, watchdogAt)
    if (time > watchdogAt) {
      const { watchdog } = this.world.conditions.settings
      throw new Fault(`The watchdog saw no response in ${watchdog} ms`, 'silence')
    }
  }

  private *follow(status: number, location: string): Steps {
    const { url, method } = this.request
    const becomesGet = status === 303 || (status < 303 && method.toUpperCase() === 'POST')
    const target = URL.canParse(location, url) ? new URL(location, url).href : location
    this.request = { ...this.request, url: target, ...(becomesGet && { method: 'GET', body: undefined }) }
    const pool = this.world.poolFor(target)
    if (pool === this.pool) return
    this.leave(true)
    this.pool = pool
    this.trace.originKey = pool.originKey
    yield* this.connect()
  }

  private planBody({ status = 200, body, size = byteLength(body), stream }: ServerReply): TransportResponse {
    const { script } = this
    const { conditions } = this.world
    const chunks = Math.max(1, stream?.chunks ?? 1)
    for (let chunk = 1; chunk <= chunks; chunk++) {
      const read = script.start('READ')
      if (stream && chunk > 1) script.pass(stream.interval)
      script.pass(conditions.transfer(size / chunks, 'READ'))
      if (chunk === chunks && conditions.strikes('body')) throw new Fault('The body was cut short')
      script.end(read)
      const decode = script.start('DECODE')
      script.pass(conditions.delay(0.05 + size / chunks / DECODED_BYTES_PER_MS, 'DECODE'))
      if (chunk === chunks && conditions.strikes('decode')) {
        throw new Fault('The body could not be decoded', 'response')
      }
      script.end(decode)
      script.span('DISPATCH', conditions.delay(0.05, 'DISPATCH'))
    }
    return { status, body, size }
  }

  private fail({ message, kind }: Fault): void {
    const diagnostics = this.trace.finish('FAILED', this.world.clock.now(), message)
    this.retryable = kind !== 'response'
    if (kind === 'silence' && this.connection) this.pool.distrust(this.connection)
    this.leave(kind === 'response')
    this.onEnd(this, new NetworkError(message, this.trace.phase, diagnostics))
  }

  private leave(connectionIsReusable: boolean): void {
    const { connection, onTheWire, request, world } = this
    const now = world.clock.now()
    // The server still gets a request that was sent before the client gave up.
    if (onTheWire && onTheWire.sentAt <= now)
      world.clock.after(onTheWire.arrivesAt - now, () => world.serve(request))
    this.leaveQueue?.()
    this.connection = undefined
    if (connection) this.pool.release(connection, connectionIsReusable)
  }
}

function isRedirect(reply: ServerReply): reply is ServerReply & { status: number; location: string } {
  return reply.location !== undefined && Math.floor((reply.status ?? 200) / 100) === 3
}

function byteLength(body: unknown): number {
  if (body === undefined) return 0
  try {
    return (typeof body === 'string' ? body : JSON.stringify(body)).length
  } catch {
    // Nothing is really encoded here, so a body that JSON cannot hold only goes unweighed.
    return 0
  }
}
