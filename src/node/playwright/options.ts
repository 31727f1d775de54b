import { checkedProvokeSettings } from '../../capture/provoke/settings'
import type { Finding } from '../../checks/finding'
import { RULES } from '../../checks/rules'
import { PROVOKE_MODES, type ProvokeMode, type ProvokeSettings } from '../../model/app-events'
import { checkRoutes } from '../../model/request-type'
import type { InjectedOptions } from '../../page/test-channel'
import { checkRedactionRules, type RedactionRules } from '../../redaction/rules'

/** A finding that is known. It must match all that is given. */
export interface KnownFinding {
  kind?: Finding['kind']
  /** A place in the app's state with all that is in it (`cart`), or the end of a file's path: `Search.vue:12`. */
  place?: string
}

export interface FrontcpuOptions {
  /** False leaves a test alone. */
  enabled?: boolean
  /** By default, the mode in `FRONTCPU_PROVOKE`. Null provokes nothing, whatever that says. */
  provoke?: ProvokeMode | ProvokeSettings | null
  ignore?: readonly KnownFinding[]
  /** The least severity that fails a test. `error` by default. */
  failOn?: 'error' | 'warning'
  /** The plugin's option of that name, for an app that does not have the plugin. */
  routes?: readonly string[]
  /** Further secrets to keep out of attachments and messages. They add to the plugin's. */
  redact?: RedactionRules
}

const NAMES = ['enabled', 'provoke', 'ignore', 'failOn', 'routes', 'redact']

function refuse(reason: string): never {
  throw new TypeError(`frontcpu: ${reason}.`)
}

export function checkOptions(options: FrontcpuOptions): void {
  const { ignore = [], failOn = 'error' } = options
  const unknown = Object.keys(options).find((name) => !NAMES.includes(name))
  if (unknown) refuse(`"${unknown}" is not an option; they are ${NAMES.join(', ')}`)
  if (failOn !== 'error' && failOn !== 'warning') refuse(`failOn must be error or warning, not "${failOn}"`)
  // An entry with neither would hide every finding.
  if (!Array.isArray(ignore) || ignore.some((known) => !known?.kind && !known?.place))
    refuse("ignore must be a list such as [{ kind: 'stale-write', place: 'results' }]")
  const kinds = RULES.map(({ kind }) => kind)
  for (const { kind } of ignore as KnownFinding[])
    if (kind && !kinds.includes(kind)) refuse(`"${kind}" is no kind of finding; they are ${kinds.join(', ')}`)
  checkRedactionRules(options.redact)
  injectedOptions(options)
}

export function injectedOptions({ provoke = modeOfEnvironment(), routes }: FrontcpuOptions): InjectedOptions {
  checkRoutes(routes)
  return {
    provoke: checkedProvokeSettings(typeof provoke === 'string' ? { mode: provoke } : provoke),
    routes,
  }
}

function modeOfEnvironment(): ProvokeMode | undefined {
  const given = process.env.FRONTCPU_PROVOKE?.trim()
  if (!given) return undefined
  const mode = PROVOKE_MODES.find((known) => known === given)
  return mode ?? refuse(`FRONTCPU_PROVOKE must be one of ${PROVOKE_MODES.join(', ')}, not "${given}"`)
}

export function isKnown({ kind, resource, callSource }: Finding, known: KnownFinding): boolean {
  if (known.kind && known.kind !== kind) return false
  if (!known.place) return true
  if (['.', '['].some((step) => `${resource}.`.startsWith(known.place + step))) return true
  const place = `/${known.place.replaceAll('\\', '/').replace(/^\.?\//, '')}`
  return (
    callSource !== undefined &&
    [`/${callSource.file}`, `/${callSource.file}:${callSource.line}`].some((path) => path.endsWith(place))
  )
}
