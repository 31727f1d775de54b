import { detached } from './segment/detached'
import { Picker } from './segment/picker'
import { asNumber, type EventCursor } from './event-cursor'
import { RequestRow } from './request-row'
import type { InstructionRow } from './row'
import { appended, recent } from './short-lists'

const SENT = new Picker(['requestId', 'method', 'url', 'idempotent'])
const TRAITS = new Picker(['type', 'read', 'thirdParty', 'bodyDigest', 'usesReply'])
const CAUSE = new Picker(['rootId', 'afterRequest', 'afterTimer', 'replay', 'inEffect', 'causeInferred'])
const SETTLED = new Picker(['requestId', 'status', 'size', 'error', 'latency'])

const asId = (value: unknown): string | null =>
  value === undefined || typeof value === 'object' ? null : String(value)

function addRequest(row: InstructionRow, id: string | null, event: EventCursor): RequestRow {
  const request = new RequestRow(id && detached(id), event.time)
  row.requests = appended(row.requests, request)
  return request
}

const FEW_REQUESTS = 32
/** The index is kept by the row's list of requests, which grows in place once it is long. */
const indexes = new WeakMap<readonly RequestRow[], { byId: Map<string | null, RequestRow>; size: number }>()

function requestNamed({ requests }: InstructionRow, id: string): RequestRow | undefined {
  if (requests.length <= FEW_REQUESTS) {
    for (let at = requests.length - 1; at >= 0; at--) if (requests[at].id === id) return requests[at]
    return undefined
  }
  let index = indexes.get(requests)
  if (!index) indexes.set(requests, (index = { byId: new Map(), size: 0 }))
  for (; index.size < requests.length; index.size++)
    index.byId.set(requests[index.size].id, requests[index.size])
  return index.byId.get(id)
}

/** The request that an event belongs to. Without ids, that is the oldest one still waiting. */
export function requestOf(row: InstructionRow, requestId: unknown, event: EventCursor): RequestRow {
  const id = asId(requestId)
  const named = id === null ? undefined : requestNamed(row, id)
  if (named) return named
  const requests = recent(row.requests)
  if (id === null)
    return requests.find(({ end }) => end === null) ?? requests.at(-1) ?? addRequest(row, id, event)
  const unnamed = requests.find((request) => request.id === null)
  if (!unnamed) return addRequest(row, id, event)
  unnamed.id = detached(id)
  indexes.get(row.requests)?.byId.set(unnamed.id, unnamed)
  return unnamed
}

export function foldRequestSent(row: InstructionRow, event: EventCursor): void {
  const [requestId, method, url, idempotent] = event.payload(SENT)
  const id = asId(requestId)
  const known =
    id === null ? recent(row.requests).findLast(({ sends }) => sends === 0) : requestNamed(row, id)
  const request = known ?? addRequest(row, id, event)
  request.sends++
  request.method = event.text(method)
  request.url = event.text(url)
  request.idempotent = typeof idempotent === 'boolean' ? idempotent : null
  request.position = event.position
  request.callSource = event.callSource
  foldTraits(request, event)
}

function foldTraits(request: RequestRow, event: EventCursor): void {
  const [type, read, thirdParty, bodyDigest, usesReply] = event.payload(TRAITS)
  request.type = event.text(type)
  request.read = read === true
  request.thirdParty = thirdParty === true
  request.bodyDigest = event.text(bodyDigest)
  request.usesReply = typeof usesReply === 'boolean' ? usesReply : null
  const [rootId, afterRequest, afterTimer, replay, inEffect, causeInferred] = event.payload(CAUSE)
  request.rootId = event.text(rootId)
  request.afterRequest = event.text(afterRequest)
  request.afterTimer = afterTimer === true
  request.replay = replay === true
  request.inEffect = inEffect === true
  request.causeInferred = causeInferred === true
}

/** A response or a network error. */
export function foldRequestSettled(row: InstructionRow, event: EventCursor): void {
  const [requestId, status, size, error, latency] = event.payload(SETTLED)
  const request = requestOf(row, requestId, event)
  // Where only the response was recorded, its latency tells when the request left.
  if (request.sends === 0) request.start = Math.min(request.start, event.time - (asNumber(latency) ?? 0))
  request.end = event.time
  request.status = asNumber(status) ?? request.status
  request.size = asNumber(size) ?? request.size
  request.error = event.message(error)
}
