import { checkedProvokeSettings } from '../../capture/provoke/settings'
import type { Finding } from '../../checks/finding'
import { RULES } from '../../checks/rules'
import { HUNT_KINDS, type HuntKind, type Way, WAYS } from '../../hunt/result'
import type { CallSource } from '../../model/call-source'
import type { Milliseconds } from '../../model/clock'
import { PROVOKE_MODES, type ProvokeMode, type ProvokeSettings } from '../../model/app-events'
import { checkRoutes } from '../../model/request-type'
import type { InjectedOptions } from '../../page/test-channel'
import { checkRedactionRules, type RedactionRules } from '../../redaction/rules'

/** A finding that is known. It must match all that is given. */
export interface KnownFinding {
  kind?: Finding['kind'] | HuntKind
  /**
   * A place in the app's state with all that is in it (`cart`), the end of a file's path (`Search.vue:12`), or the
   * request that a hunt changed (`GET /orders`).
   */
  place?: string
}

export interface HuntSettings {
  ways?: readonly Way[]
  /** For each journey. */
  time?: Milliseconds
}

export interface FrontcpuOptions {
  /** False leaves a test alone. */
  enabled?: boolean
  /** By default, the mode in `FRONTCPU_PROVOKE`. Null provokes nothing, whatever that says. */
  provoke?: ProvokeMode | ProvokeSettings | null
  /** Replays the test in a hurry once it has passed. By default, as `FRONTCPU_HUNT` says. */
  hunt?: boolean | readonly Way[] | HuntSettings
  ignore?: readonly KnownFinding[]
  /** The least severity that fails a test. `error` by default. */
  failOn?: 'error' | 'warning'
  /** The plugin's option of that name, for an app that does not have the plugin. */
  routes?: readonly string[]
  /** Further secrets to keep out of attachments and messages. They add to the plugin's. */
  redact?: RedactionRules
}

const NAMES = ['enabled', 'provoke', 'hunt', 'ignore', 'failOn', 'routes', 'redact']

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
  const kinds = [...new Set([...RULES.map(({ kind }) => kind), ...HUNT_KINDS])]
  for (const { kind } of ignore as KnownFinding[])
    if (kind && !kinds.includes(kind)) refuse(`"${kind}" is no kind of finding; they are ${kinds.join(', ')}`)
  checkRedactionRules(options.redact)
  injectedOptions(options)
  huntSettings(options)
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

/** Nothing if the test is not to be hunted. */
export function huntSettings({
  hunt = waysOfEnvironment(),
  enabled,
}: FrontcpuOptions): HuntSettings | undefined {
  if (hunt === false || enabled === false) return undefined
  if (hunt === true) return {}
  const isList = (given: unknown): given is readonly Way[] => Array.isArray(given)
  const { ways = WAYS, time, ...others } = isList(hunt) ? { ways: hunt } : (Object(hunt) as HuntSettings)
  if (typeof hunt !== 'object' || Object.keys(others).length > 0 || !isList(ways) || ways.length === 0)
    refuse("hunt must be true, false, a list of ways such as ['late'], or { ways, time }")
  for (const way of ways)
    if (!WAYS.includes(way)) refuse(`"${way}" is no way to hunt; they are ${WAYS.join(', ')}`)
  if (time !== undefined && !(Number.isFinite(time) && time > 0))
    refuse(`hunt.time must be a number of milliseconds, not ${time}`)
  return { ways, time }
}

function waysOfEnvironment(): boolean | Way[] {
  const given = process.env.FRONTCPU_HUNT?.trim().toLowerCase() ?? ''
  if (/^(?:|0|false)$/.test(given)) return false
  return /^(?:1|true)$/.test(given) || (given.split(/[\s,]+/).filter(Boolean) as Way[])
}

/** `lines` has the app's line, and any of its callers. */
export function isKnown(
  {
    kind,
    resource,
    request,
    lines,
  }: { kind: string; resource?: string; request?: string; lines: CallSource[] },
  known: KnownFinding,
): boolean {
  if (known.kind && known.kind !== kind) return false
  if (!known.place) return true
  if (['.', '['].some((step) => `${resource}.`.startsWith(known.place + step))) return true
  if (['?', '/', ' '].some((step) => `${request} `.startsWith(known.place + step))) return true
  const place = `/${known.place.replaceAll('\\', '/').replace(/^\.?\//, '')}`
  return lines.some(({ file, line }) => [`/${file}`, `/${file}:${line}`].some((path) => path.endsWith(place)))
}
