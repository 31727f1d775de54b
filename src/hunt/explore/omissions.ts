// Says what exploring could not do or left out, and what the user can do about it.
import { firstLineOf, messageOf } from '../../model/errors'
import { isReport } from '../../recording/request-meaning'
import { Redactor } from '../../redaction/redactor'
import type { NotTried } from '../result'
import type { Refusal } from './guard'
import type { Plan } from './plans'
import type { Scout } from './scout'
import type { Control } from './survey'
import { refusedWrites, type Site } from './visit'

const MAX_NAMED = 5
const HOW_TO_SIGN_IN =
  'Sign in once with "npx playwright open --save-storage=state.json URL", then hunt with --storage-state state.json.'

export interface Omissions {
  notTried: NotTried[]
  /** The steps that would have sent a write, such as `"Save" (PUT /notes/2)`. */
  leftOut: string[]
  /** What else was kept from leaving the browser, in sentences. */
  notes: string[]
}

export interface Ending {
  scout: Scout
  refusals: readonly Refusal[]
  /** Those that were not hunted. */
  plans: readonly Plan[]
  /** Those whose steps could not be done again for their journey. */
  unrecorded: readonly Plan[]
  /** How many changes were tried. */
  tried: number
  asksToSignIn: boolean
  hasStorage: boolean
  wasInterrupted: boolean
}

/** Names a few, and counts the rest. */
export function listed(names: readonly string[]): string {
  const all = [...new Set(names)]
  return (
    all.slice(0, MAX_NAMED).join(', ') + (all.length > MAX_NAMED ? ` and ${all.length - MAX_NAMED} more` : '')
  )
}

const quoted = ({ name, kind }: Control): string => (name ? `"${name}"` : `a ${kind} with no name`)
const labelOf = ({ method, url }: Refusal): string => `${method} ${new URL(url).pathname}`

function nameOfPlan({ first, second }: Plan): string {
  const attempts = second ? [first, second] : [first]
  return attempts
    .map(({ moves }) => (moves.length > 0 ? quoted(moves[0].control) : 'the load'))
    .join(' then ')
}

export function omissionsOf(ending: Ending): Omissions {
  const { scout, plans, unrecorded, tried, asksToSignIn, hasStorage, wasInterrupted } = ending
  const refusals = ending.refusals.filter(({ url }) => !isReport(url))
  const redactor = new Redactor()
  const notTried: NotTried[] = []
  const miss = (cause: NotTried['cause'], text: string): unknown =>
    notTried.push({ cause, text: redactor.text(text) })

  if (asksToSignIn) {
    const atLoad = refusedWrites(scout.attempts[0].effect)
    const sentences = [
      'The page asks to sign in, and nothing behind that was tried.',
      atLoad.length > 0 &&
        `As it loaded it was kept from sending ${listed(atLoad.map(labelOf))}. If that opens its session, give --allow-writes.`,
      hasStorage && 'The stored session may have ended.',
      HOW_TO_SIGN_IN,
    ]
    miss('unsupported', sentences.filter(Boolean).join(' '))
  }
  const why = wasInterrupted ? 'The hunt was interrupted' : 'The time ran out (see --time)'
  if (scout.untried.length > 0)
    miss('time', `${why} before these controls were tried: ${listed(scout.untried.map(quoted))}.`)
  if (plans.length > 0) miss('time', `${why} before these were hunted: ${listed(plans.map(nameOfPlan))}.`)
  if (unrecorded.length > 0)
    miss(
      'unsteady',
      `These could not be done again, and were not hunted: ${listed(unrecorded.map(nameOfPlan))}.`,
    )
  // A few controls are always gone by their turn. If most are, the app was not explored.
  if (scout.lost.length > 0)
    miss(
      scout.lost.length > scout.tried ? 'replay' : 'unsteady',
      `These controls were seen, but could not be used: ${listed(scout.lost.map(quoted))}.`,
    )
  if (tried === 0 && notTried.length === 0)
    miss('unsupported', 'No control was found that sends a request which could be hurried or failed.')

  const leftOut = [...scout.leftOut.values()].map(({ control, effect }) => {
    const writes = refusedWrites(effect)
    return redactor.text(`${quoted(control)} (${labelOf(writes[0])})`)
  })
  const others = scout.attempts.flatMap(({ effect }) => refusedWrites(effect))
  const hosts = refusals.filter(({ cause }) => cause === 'remote').map(({ url }) => new URL(url).host)
  const notes = [
    others.length > 0 &&
      `The app was hunted with these writes failing: ${listed(others.map(labelOf))}. --allow-writes sends them.`,
    hosts.length > 0 &&
      `Requests to other machines were refused: ${listed(hosts)}. --allow-remote sends them.`,
  ]
  return { notTried, leftOut, notes: notes.flatMap((note) => (note ? redactor.text(note) : [])) }
}

/** Why the address gave no page, from the status that it answered with or the error of its load. */
export function obstacleAtLoad({ url, guard }: Site, fault: unknown): string {
  const { origin, pathname } = new URL(url)
  const address = new Redactor().text(origin + pathname)
  const refusal = guard.refusals.findLast(({ cause }) => cause !== 'remote')
  if (fault === 401 || fault === 403)
    return `${address} answered ${fault}, so it wants a user. ${HOW_TO_SIGN_IN}`
  if (typeof fault === 'number')
    return `${address} answered ${fault}. Give the address at which you open the app.`
  if (refusal?.cause === 'away')
    return `${address} leads to ${new URL(refusal.url).origin}, and a hunt stays on its origin. If the app is there, give that address. If that is where it signs in: ${HOW_TO_SIGN_IN}`
  const reason = /net::\w+|Timeout \w+ exceeded/.exec(messageOf(fault))?.[0] ?? firstLineOf(fault)
  return `${address} gave no page (${reason}). Start the app, and give the address at which you open it.`
}
