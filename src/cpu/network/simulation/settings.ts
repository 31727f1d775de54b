import type { Milliseconds } from '../../../model/clock'
import type { NetworkPhase } from '../../../model/trace-event'
import type { TransportRequest } from '../../../capture/network/transport'

export type Protocol = 'h2' | 'http/1.1'

export interface NetworkProfile {
  protocol: Protocol
  /** The median round trip. */
  roundTrip: Milliseconds
  /** The sigma of the log-normal factor on every delay: 0 is constant, 0.6 has a long tail. */
  jitter: number
  kilobitsPerSecond: number
  faults?: FaultRates
}

/** Each is a chance from 0 to 1. */
export interface FaultRates {
  /** Per lookup: the name does not resolve. */
  dns?: number
  /** Per new connection: it is refused. */
  connect?: number
  /** Per new connection: IPv6 does not answer, and IPv4 wins the Happy Eyeballs race. */
  ipv6?: number
  /** Per new connection: the handshake fails. */
  tls?: number
  /** Per reuse: the connection has silently died. */
  stale?: number
  /** Per request: the server applies it, and the connection is reset before the headers. */
  reset?: number
  /** Per response: the body is cut short. */
  body?: number
  /** Per response: the body cannot be decoded. */
  decode?: number
}

/** Makes one phase slow for a share of its spans. */
export interface LongTail {
  phase: Exclude<NetworkPhase, 'QUEUE'>
  rate: number
  delay: Milliseconds
}

export const NETWORK_PROFILES = {
  lan: { protocol: 'h2', roundTrip: 1, jitter: 0.15, kilobitsPerSecond: 1_000_000 },
  wifi: { protocol: 'h2', roundTrip: 24, jitter: 0.3, kilobitsPerSecond: 30_000 },
  '4g': { protocol: 'h2', roundTrip: 70, jitter: 0.4, kilobitsPerSecond: 9_000 },
  '3g': { protocol: 'http/1.1', roundTrip: 220, jitter: 0.5, kilobitsPerSecond: 1_600 },
  'bad-3g': {
    protocol: 'http/1.1',
    roundTrip: 450,
    jitter: 0.7,
    kilobitsPerSecond: 400,
    faults: { dns: 0.02, connect: 0.05, ipv6: 0.2, stale: 0.01, reset: 0.02, body: 0.02 },
  },
} as const satisfies Record<string, NetworkProfile>
export type NetworkProfileName = keyof typeof NETWORK_PROFILES

export interface ServerReply {
  status?: number
  body?: unknown
  /** In bytes; by default the length of the body as JSON. */
  size?: number
  /** From the request's arrival until the headers leave. */
  thinkTime?: Milliseconds
  /** With a 3xx status, where the request goes next. */
  location?: string
  /** Sends the body in several pieces, each read, decoded and dispatched by itself. */
  stream?: { chunks: number; interval: Milliseconds }
}

/** Called when a request arrives, even if its client has given up by then. A throw is a 500. */
export type SimulatedServer = (request: TransportRequest) => ServerReply

export interface NetworkSettings {
  profile: NetworkProfileName | NetworkProfile
  /** Laid over the profile's own. */
  faults: FaultRates
  longTail: LongTail | undefined
  /** New connections go through a proxy's tunnel. */
  proxy: boolean
  /** `attempts` counts the first. The wait starts near `backoff` and doubles. */
  retry: { attempts: number; backoff: Milliseconds }
  /** An idempotent request with no headers after this long gets a second attempt beside the first. */
  hedgeAfter: Milliseconds | undefined
  /** With no headers this long after SEND ended, the attempt fails and its connection is given up. */
  watchdog: Milliseconds
}

export const DEFAULT_SETTINGS: NetworkSettings = {
  profile: 'wifi',
  faults: {},
  longTail: undefined,
  proxy: false,
  retry: { attempts: 3, backoff: 100 },
  hedgeAfter: undefined,
  watchdog: 10_000,
}
