import { PROVOKE_MODES, type ProvokeMode, type RequestTraits } from '../model/app-events'
import type { Milliseconds } from '../model/clock'
import { provokedDelay, type RequestRow } from '../recording/request-row'
import { numberOf, textOf } from './reading/spellings'

type SentTraits = Pick<RequestTraits, 'type' | 'read' | 'thirdParty' | 'bodyDigest' | 'replay'>

/** What our HAR and OTLP exports say of a request beyond their standards, so that it is judged alike when it is back. */
export interface CarriedTraits extends SentTraits {
  /** Its reply was opaque, so its outcome is unknown. */
  opaque?: true
  unfinished?: true
  provoked?: ProvokeMode
  provokedDelay?: Milliseconds
}

export function sentTraitsOf({ type, read, thirdParty, bodyDigest, replay }: CarriedTraits): SentTraits {
  return { type, read, thirdParty, bodyDigest, replay }
}

export function carriedTraitsOf(request: RequestRow, unfinished: boolean, now: number): CarriedTraits {
  const { type, read, thirdParty, bodyDigest, replay, status, error, provoked } = request
  return {
    type: type ?? undefined,
    read: read || undefined,
    thirdParty: thirdParty || undefined,
    bodyDigest: bodyDigest ?? undefined,
    replay: replay || undefined,
    opaque: (status === 0 && error === null) || undefined,
    unfinished: unfinished || undefined,
    provoked: provoked?.settings.mode,
    provokedDelay: provoked ? provokedDelay(request, now) : undefined,
  }
}

const LONGEST_TEXT = 2_000

export function carriedTraitsFrom(given: (name: keyof CarriedTraits) => unknown): CarriedTraits {
  const flag = (name: keyof CarriedTraits): true | undefined => given(name) === true || undefined
  return definedOf({
    type: textOf(given('type'))?.slice(0, LONGEST_TEXT),
    read: flag('read'),
    thirdParty: flag('thirdParty'),
    bodyDigest: textOf(given('bodyDigest'))?.slice(0, LONGEST_TEXT),
    replay: flag('replay'),
    opaque: flag('opaque'),
    unfinished: flag('unfinished'),
    provoked: PROVOKE_MODES.find((mode) => mode === given('provoked')),
    provokedDelay: numberOf(given('provokedDelay')),
  })
}

/** Undefined members are dropped, since they would be stored and shown as values. */
export function definedOf<Fields extends object>(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Fields
}
