// Chooses the changes to try. Only a step that sent a request or set a timeout can be changed.
import { groupBy } from '../../model/collections'
import { isDevServerTraffic } from '../../model/dev-traffic'
import { isSafeMethod } from '../../recording/request-meaning'
import type { Journey, Step } from '../journey'
import type { AppCall } from '../replay/switchboard'
import type { Way } from '../result'
import { type AppRequest, typeOf } from '../tape/request'
import { isPushed, isStream, type Tape } from '../tape/tape'
import { isDevTraffic } from '../tape/tape-player'
import { AT_ONCE } from './driver'
import type { PatientRun } from './patient-run'

/** One change to a journey. */
export interface Trial {
  way: Way
  step: number
  /** The last step that comes before `step` has ended. */
  until: number
  /** The patient run's requests that are held, repeated or failed. */
  calls: AppCall[]
  /** Only the rest of their streams is held. */
  isRest?: boolean
  /** The steps that it is expected to need, where those are known. The last is as far as it is followed. */
  scope?: readonly number[]
}

/** A reply may be overtaken by this many steps, as when a dialog is closed and then opened for another record. */
const MAX_OVERTAKING_STEPS = 3
/** Up to this many requests of a step are overtaken one by one. More are reversed all at once. */
const MAX_SINGLE_SWAPS = 2
const STATIC_FILE = /\.(?:[cm]?js|css|wasm|svg|png|jpe?g|webp|woff2?|map)$/
/** A hand that moves or a window that is resized is no step of its own, unless the app acts on it. */
const IN_PASSING =
  /^(?:hover|focus|blur|move|down|evaluate|setViewportSize|scrollIntoViewIfNeeded|selectText)$/

const isPress = ({ method, args }: Step): boolean =>
  /^(?:click|tap)$/.test(method) || (method === 'press' && /(?:^|\+)(?:Enter|Space)$/.test(String(args[0])))

/** It is no file, prefetch or report, and not a dev server's. */
export function isAppsOwn(request: AppRequest, tape: Tape): boolean {
  const isIncidental =
    STATIC_FILE.test(new URL(request.url).pathname) || 'next-router-prefetch' in request.headers
  return !isIncidental && !isDevTraffic(request) && !tape.isReport(request)
}

export function planTrials(
  journey: Journey,
  patient: PatientRun,
  isWanted: (step: number) => boolean,
): Trial[] {
  const { steps, tape } = journey
  const callsOf = patient.steps.map(({ calls }) => {
    const own = calls.filter(
      ({ asked: { request, channel, exchange } }) =>
        channel !== 'socket' && exchange?.parts.length !== 0 && isAppsOwn(request, tape),
    )
    return [...groupBy(own, ({ asked }) => asked.key).values()].map(([first]) => first)
  })

  /** A new document ends all that the old one was waiting for, so nothing can come late to it. */
  const leavesDocument = (index: number): boolean =>
    /^(?:goto|reload)$/.test(steps[index].method) ||
    tape.exchanges.some(
      ({ step, channel, request }) =>
        step === index &&
        channel === 'browser' &&
        request.url === patient.steps[index].outcome.address.split('#')[0] &&
        !isDevServerTraffic(request.url),
    )

  /** Beyond a step that sends requests of its own, only one that asks for the same again is likely to collide. */
  function overtakers(step: number): number[] {
    const typesOf = (index: number): string[] => callsOf[index].map(({ asked }) => typeOf(asked.request))
    const found: number[] = []
    let [passed, hasSent] = [0, false]
    for (let next = step + 1; next < patient.steps.length && !leavesDocument(next); next++) {
      const sends = callsOf[next].length > 0
      if (!sends && IN_PASSING.test(steps[next].method)) continue
      const asksAgain = typesOf(next).some((type) => typesOf(step).includes(type))
      if (!hasSent || asksAgain) found.push(next)
      hasSent ||= sends
      if (asksAgain || ++passed === MAX_OVERTAKING_STEPS) break
    }
    return found
  }

  // What an app also posts on loading or typing is a search or a save, which does no harm when it is repeated.
  const unpressed = callsOf.flatMap((calls, step) => (isPress(steps[step]) ? [] : calls))
  const isSubmit = ({ asked }: AppCall): boolean =>
    asked.isWrite && !unpressed.some((other) => typeOf(other.asked.request) === typeOf(asked.request))

  // The items of one list run the same code, so a request of one stands for that of the others. So does a read
  // that one line sends again for the same screen, whether a sorting or a search was its cause.
  const seen = new Set<string>()
  function isNew(way: Way, step: number, { asked, stacks }: AppCall): boolean {
    const { place, name, row, hasNamesakes } = patient.steps[step].look ?? {}
    const isItem = !asked.isWrite || (row && !hasNamesakes)
    const [before, after] = [step - 1, step].map(
      (index) => patient.steps[index]?.outcome.address.split('?')[0],
    )
    const source = !asked.isWrite && before === after ? after : place
    const key = [way, typeOf(asked.request), stacks.sent, source, isItem ? '' : name].join('\n')
    const wasSeen = seen.has(key)
    seen.add(key)
    return !wasSeen
  }

  return callsOf.flatMap((all, step): Trial[] => {
    if (!isWanted(step)) return []
    const within = (way: Way, calls: AppCall[]): Trial => ({ way, step, until: step, calls })
    const calls = all.filter(
      ({ asked }) => !asked.exchange || !isPushed(asked.exchange) || isStream(asked.exchange),
    )
    const answered = calls.filter(({ asked }) => asked.channel !== 'events')
    const streams = calls.filter(({ asked }) => asked.exchange && isStream(asked.exchange))
    const waves = [...groupBy(answered, ({ cause }) => cause).values()]
    const overtaken = answered.filter((call, index) =>
      answered.slice(index + 1).some((later) => !isCausedBy(later, call)),
    )
    const swaps = overtaken.length > MAX_SINGLE_SWAPS ? [overtaken] : overtaken.map((call) => [call])
    const hasTimeout = patient.steps[step].timers.some(({ delay }) => delay > AT_ONCE.delay)
    // A user who does it twice in the journey itself means both to count.
    const isMeantTwice = ({ asked }: AppCall): boolean =>
      callsOf.some(
        (others, index) =>
          Math.abs(index - step) === 1 && others.some((other) => other.asked.key === asked.key),
      )
    const submits = answered.filter(
      (call) => isSubmit(call) && !isMeantTwice(call) && isNew('twice', step, call),
    )
    return [
      ...overtakers(step).flatMap((until): Trial[] => [
        ...waves.map((wave): Trial => ({ way: 'late', step, until, calls: wave })),
        ...(streams.length > 0 ? [{ way: 'late', step, until, calls: streams, isRest: true } as const] : []),
        ...(hasTimeout ? [{ way: 'early', step, until, calls: [] } satisfies Trial] : []),
      ]),
      ...swaps.map((held) => within('swapped', held)),
      ...submits.map((call) => within('twice', [call])),
      ...answered.filter((call) => isNew('failed', step, call)).map((call) => within('failed', [call])),
    ]
  })
}

const isCausedBy = ({ cause }: AppCall, other: AppCall): boolean =>
  cause !== undefined && (cause === other || isCausedBy(cause, other))

/** Errors are looked for first, and a read that fails can give only a warning. */
export const canGiveError = ({ way, calls }: Trial): boolean =>
  way !== 'failed' || !isSafeMethod(calls[0].asked.request.method)
