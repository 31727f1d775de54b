import type { IncomingMessage } from 'node:http'
import { isIP } from 'node:net'
import type { Connect, ResolvedConfig } from 'vite'
import { sendText } from './dashboard-site'

type HostConfig = Pick<ResolvedConfig['server'], 'allowedHosts' | 'host' | 'hmr' | 'origin' | 'https'>

const urlOf = (text: string): URL | undefined => (URL.canParse(text) ? new URL(text) : undefined)

/** A host is allowed by Vite's own rule. Our middleware may run before Vite's check, and an upgrade passes none. */
function isAllowedHost(name: string, { allowedHosts = [], host, hmr, origin, https }: HostConfig): boolean {
  if (allowedHosts === true || https || isIP(name.replace(/^\[|\]$/g, ''))) return true
  const configured = [host, typeof hmr === 'object' && hmr.host, urlOf(origin ?? '')?.hostname]
  return ['.localhost', ...allowedHosts, ...configured].some(
    (allowed) =>
      allowed === name || (typeof allowed === 'string' && allowed[0] === '.' && `.${name}`.endsWith(allowed)),
  )
}

function isFromOwnOrigin({ headers }: IncomingMessage, host: string): boolean {
  const site = headers['sec-fetch-site']
  if (site === 'same-origin') return true
  if (headers.origin === undefined)
    return !site || site === 'none' || headers['sec-fetch-mode'] === 'navigate'
  // A proxy may rewrite Host. The forwarded one can be trusted here, since a page cannot add a header to a WebSocket's
  // request.
  const proxied = headers.upgrade ? headers['x-forwarded-host'] : undefined
  const origin = urlOf(headers.origin)
  return origin !== undefined && [host, proxied].includes(origin.host)
}

export function refusalOf(request: IncomingMessage, config: HostConfig): string | undefined {
  const host = String(request.headers.host ?? request.headers[':authority'] ?? '').toLowerCase()
  const name = urlOf(`http://${host}`)?.hostname
  if (!name || !isAllowedHost(name, config))
    return `The host ${JSON.stringify(host)} is not allowed. Add it to server.allowedHosts in the Vite config.`
  return isFromOwnOrigin(request, host) ? undefined : 'FrontCPU answers no page of another origin.'
}

/** A server that mounts Vite's middleware under `base` has cut that from `url`. */
export const pathOf = (request: Connect.IncomingMessage): string =>
  (request.originalUrl ?? request.url ?? '').replace(/\?.*/s, '')

/** Refuses a foreign Host or Origin, for every path under `prefix`. */
export function requestGuard(prefix: string, config: HostConfig): Connect.NextHandleFunction {
  return (request, response, next) => {
    const refusal = pathOf(request).startsWith(prefix) ? refusalOf(request, config) : undefined
    if (refusal) sendText(response, 403, refusal)
    else next()
  }
}
