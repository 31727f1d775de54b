import type { Milliseconds } from '../../../model/clock'
import type { Conditions } from './conditions'
import type { ConnectionPool } from './connection-pool'
import type { Script } from './script'

const DNS_LIFETIME: Milliseconds = 60_000
/** How long IPv6 has to itself before IPv4 is tried too (RFC 8305). */
const IPV6_HEAD_START: Milliseconds = 250

/** Plans DNS, CONNECT and TLS for a new connection. Returns the error that ends it, if one does. */
export function planHandshake(
  script: Script,
  pool: ConnectionPool,
  conditions: Conditions,
): string | undefined {
  if (pool.resolvedUntil <= script.time) {
    const lookup = script.start('DNS')
    script.pass(conditions.roundTrips(0.8, 'DNS'))
    if (conditions.strikes('dns')) return 'The host name did not resolve'
    script.end(lookup)
    script.plan((at) => (pool.resolvedUntil = at + DNS_LIFETIME))
  }

  const ipv6 = conditions.strikes('ipv6') ? script.start('CONNECT') : undefined
  if (ipv6) script.pass(IPV6_HEAD_START)
  const connect = script.start('CONNECT')
  script.pass(conditions.roundTrips(1, 'CONNECT'))
  if (conditions.strikes('connect')) return 'The connection was refused'
  if (conditions.settings.proxy) script.span('CONNECT', conditions.roundTrips(1.5), connect)
  script.end(connect)
  if (ipv6) script.end(ipv6, { error: 'IPv4 connected first' })

  if (pool.secure) {
    const handshake = script.start('TLS')
    script.pass(conditions.roundTrips(1.2, 'TLS'))
    if (conditions.strikes('tls')) return 'The TLS handshake failed'
    script.end(handshake)
  }
  return undefined
}
