// What the page writes of one `fetch` or XHR. The worker expands it into events, which spares the app's thread.
import type { Caused, RequestTraits } from '../../model/app-events'
import type { EpochMilliseconds, Milliseconds } from '../../model/clock'
import type { CallSource, Origin, ReasonClass } from '../../model/events'
import type { EventOwner } from '../event-owner'
import { DEFAULT_THRESHOLDS } from '../performance-monitor'
import { NOTABLE_WAIT, type RequestTiming } from './request-edges'

export interface RequestSent {
  method: string
  url: string
  headers: Record<string, string>
  body?: unknown
  origin: Origin
  parentId?: string
  possibleOwners?: string[]
  callSource?: CallSource
  caused: Caused
  traits: RequestTraits
}

export interface RequestAnswered {
  /** When the headers reached the page's thread. */
  seenAt: EpochMilliseconds
  /** When they reached the app: later, if provoking held them. */
  at: EpochMilliseconds
  /** 0 for an opaque reply. */
  status: number
  size?: number
  /** Where `size` is that of the compressed body. */
  encoding?: string
  /** From 400 on, with the server's message. */
  error?: string
}

export interface RequestEnded {
  at: EpochMilliseconds
  status?: number
  /** The body was read to its end. The network may have had it sooner. */
  readUntil?: EpochMilliseconds
  /** From 400 on, with the server's message. */
  httpError?: string
  failure?: { phase: string; error: string; reasonClass: ReasonClass }
  /** Added by provoking. */
  delay?: Milliseconds
}

/** Each record has the steps that came since the request's last one. */
export interface RequestSteps {
  sent?: RequestSent
  answered?: RequestAnswered
  readAt?: EpochMilliseconds
  ended?: RequestEnded
  timing?: RequestTiming
}

export interface RequestRecord extends RequestSteps {
  requestId: string
  /** Its own instruction, if that has the request's id, and otherwise the one that it is part of. */
  owner: Pick<EventOwner, 'id' | 'type' | 'tags'> & { correlationId: string }
  inferred?: true
  /** Counts the page's requests. */
  number: number
  originKey: string
  timeOrigin: EpochMilliseconds
  sentAt: EpochMilliseconds
}

/** The page numbers its events, and counts those that it drops, without making them. */
export function eventCountOf(record: RequestRecord): number {
  const { sent, answered, readAt, ended, timing } = record
  const isOwn = record.owner.id === record.requestId
  let count = countOf(sent, sent && isOwn, sent && isOwn, answered, answered, readAt !== undefined)
  if (ended) {
    const { at, readUntil, failure, delay = 0 } = ended
    const took = at - (record.sentAt + delay)
    const hasResponded = failure?.reasonClass !== 'cancelled'
    const { latency, slowInstruction } = DEFAULT_THRESHOLDS
    count += 1 + countOf(readUntil !== undefined, failure)
    if (isOwn) count += 1 + countOf(hasResponded, hasResponded && took > latency, took > slowInstruction)
  }
  if (timing) {
    const { seenAt, responseEnd, bodyWait, early } = timing
    const connection = early && timing.connection
    const isLate = seenAt - (early?.[2] ?? responseEnd) >= NOTABLE_WAIT
    const hasTls = connection && connection[3] < connection[4]
    count += 1 + 2 * countOf(early, connection, connection, hasTls, isLate, bodyWait)
  }
  return count
}

function countOf(...conditions: unknown[]): number {
  return conditions.filter(Boolean).length
}
