import { readFileSync } from 'node:fs'
import { parseArgs } from 'node:util'
import type { Severity } from '../../../checks/finding'
import type { ExploreOptions } from '../../../hunt/explore/explore'
import { isLoopback } from '../../../hunt/lines/served-scripts'
import { type Way, WAYS } from '../../../hunt/result'

export const DEFAULT_SECONDS = 120
const MAX_SECONDS = 86_400

const OPTIONS = {
  time: { type: 'string', default: String(DEFAULT_SECONDS) },
  ways: { type: 'string', default: WAYS.join() },
  seed: { type: 'string', default: '1' },
  'storage-state': { type: 'string' },
  out: { type: 'string' },
  'fail-on': { type: 'string', default: 'error' },
  json: { type: 'boolean' },
  'allow-writes': { type: 'boolean' },
  'allow-remote': { type: 'boolean' },
} as const

export interface HuntArguments extends Omit<
  ExploreOptions,
  'launch' | 'signal' | 'onFinding' | 'onProgress'
> {
  out?: string
  failOn: Severity
  json?: boolean
}

export function readArguments(args: string[]): HuntArguments {
  const { values, positionals } = parseArgs({ args, options: OPTIONS, allowPositionals: true })
  const { time, seed, out, json, 'fail-on': failOn, 'storage-state': stateFile } = values
  if (positionals.length > 1) throw new Error(`Give one address, not ${positionals.length}.`)
  if (!(Number(time) > 0 && Number(time) <= MAX_SECONDS))
    throw new Error(`--time takes a number of seconds up to ${MAX_SECONDS}, not "${time}".`)
  if (!/^\d{1,9}$/.test(seed)) throw new Error(`--seed takes a whole number, not "${seed}".`)
  if (failOn !== 'error' && failOn !== 'warning')
    throw new Error(`--fail-on takes error or warning, not "${failOn}".`)
  return {
    url: addressOf(positionals.at(0)?.trim(), values['allow-remote']),
    time: Number(time) * 1000,
    ways: values.ways.split(',').map(wayOf),
    seed: Number(seed),
    storageState: stateFile === undefined ? undefined : storageStateIn(stateFile),
    allowWrites: values['allow-writes'],
    allowRemote: values['allow-remote'],
    out,
    failOn,
    json,
  }
}

function addressOf(given: string | undefined, allowRemote = false): string {
  const example = 'Start the app, and give the address at which you open it, such as http://localhost:3000.'
  if (!given) throw new Error(`There is no address to hunt. ${example}`)
  const text = given.includes('://') ? given : `http://${given}`
  // A bare number would be read as an IP address.
  if (!URL.canParse(text) || !/^https?:/i.test(text) || /^\d+$/.test(given))
    throw new Error(`"${given}" is not a web address. ${example}`)
  const url = new URL(text)
  if (!allowRemote && !isLoopback(url))
    throw new Error(
      `${url.host} is not this machine. A hunt presses every control that it finds, so give --allow-remote only for an app of your own.`,
    )
  return url.href
}

function wayOf(given: string): Way {
  const way = WAYS.find((known) => known === given.trim())
  if (!way) throw new Error(`"${given}" is no way to hunt. --ways takes any of ${WAYS.join(',')}.`)
  return way
}

function storageStateIn(file: string): ExploreOptions['storageState'] {
  const text = readFileSync(file, 'utf8').trim()
  let state: Record<string, unknown> = {}
  try {
    state = Object(JSON.parse(text))
  } catch {
    // The parser's own message would quote the file, which holds a session.
  }
  const { cookies = [], origins = [] } = state
  if (!(state.cookies ?? state.origins) || !Array.isArray(cookies) || !Array.isArray(origins))
    throw new Error(
      `${file} is no storage state. Make one with "npx playwright open --save-storage=${file} URL".`,
    )
  return { cookies, origins }
}
