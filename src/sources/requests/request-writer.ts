import type { AppCaller } from '../../capture/caller'
import { type Cause, causedBy } from '../../capture/causes/cause'
import { copyValue } from '../../capture/copy-value'
import { type EventOwner, NO_TAGS } from '../../capture/event-owner'
import { expandRequest } from '../../capture/network/expand-request'
import { NOTABLE_WAIT, type RequestTiming } from '../../capture/network/request-edges'
import {
  eventCountOf,
  type RequestRecord,
  type RequestSent,
  type RequestSteps,
} from '../../capture/network/request-record'
import { matchTimings, takeTimings } from '../../capture/network/resource-timing'
import { ownerOfRequest, type RequestOwnership } from '../../capture/owners'
import { log } from '../../capture/page-log'
import { originOf } from '../../capture/watched-instruction'
import type { Caused } from '../../model/app-events'
import { type EpochMilliseconds, realClock } from '../../model/clock'
import type { RequestDescription } from './request-description'
import { usesReply } from './uses-reply'

const due = /* @__PURE__ */ new Set<RequestWriter>()
const timings: PerformanceEntry[] = []
let requestsWritten = 0

function writeDue(): void {
  matchTimings(timings.splice(0))
  for (const writer of due) writer.beforeBatch?.()
  const writers = [...due]
  due.clear()
  for (const writer of writers) writer.write()
}

/** Gathers the steps of one request, and writes them as one record when the batch goes. */
export class RequestWriter {
  steps: RequestSteps = {}
  /** While set, all after the sending waits: the server's message is on its way. */
  isPaused = false
  beforeBatch: (() => void) | undefined
  private readonly number = ++requestsWritten
  private readonly ownership: RequestOwnership
  private readonly correlationId: string
  private unsent: { caller: AppCaller; cause: Cause; caused: Caused; usesReply?: boolean } | undefined
  private readAt: EpochMilliseconds | undefined
  private hasEnded = false

  constructor(
    private readonly requestId: string,
    private readonly sentAt: EpochMilliseconds,
    private readonly request: RequestDescription,
    cause: Cause,
    caller: AppCaller,
  ) {
    const { url, headers, body } = request
    const given = headers['x-correlation-id']
    const caused = causedBy(cause)
    const { owner, parent } = (this.ownership = ownerOfRequest(given, cause, caller))
    this.correlationId =
      owner?.context.correlationId ?? given ?? parent?.context.correlationId ?? cause.root.id
    this.unsent = { caller, cause, caused, usesReply: usesReply(cause, url, headers, body.shown) }
    this.changed()
  }

  /** Whom its events are about. */
  get owner(): EventOwner {
    const { correlationId } = this
    const own = { id: this.requestId, type: this.request.type, tags: NO_TAGS, context: { correlationId } }
    return this.ownership.owner ?? { ...own, stage: 'EX', status: 'executing' }
  }

  /** Call after each change of `steps`. Within another instruction, they must come before that one's end. */
  changed(): void {
    if (!this.ownership.owner && this.writeWithBatch()) return
    this.write()
  }

  /** Not an assignment at the caller's, for which the engine would make the function in its slow, old heap. */
  onBatch(callback: () => void): void {
    this.beforeBatch = callback
  }

  /** Returns false if the recorder has no batches. */
  writeWithBatch(): boolean {
    if (due.size === 0 && !log()?.defer(writeDue)) return false
    due.add(this)
    return true
  }

  /** Takes the Resource Timing entries that have come. They are matched when the batch goes. */
  collectTimings(): void {
    if (this.writeWithBatch()) for (const entry of takeTimings()) timings.push(entry)
  }

  /** `offset` turns the entry's times into the clock's. */
  measured(entry: PerformanceResourceTiming, offset: number, seenAt: EpochMilliseconds): void {
    const { requestStart, responseEnd, decodedBodySize: decodedSize } = entry
    const timing: RequestTiming = { seenAt, responseEnd: offset + responseEnd, decodedSize }
    if (requestStart > 0) {
      const { fetchStart, connectEnd } = entry
      timing.early = [
        offset + fetchStart,
        offset + requestStart,
        offset + entry.responseStart,
        entry.nextHopProtocol,
      ]
      if (connectEnd > fetchStart) {
        const { domainLookupStart, domainLookupEnd, connectStart, secureConnectionStart } = entry
        const times = [
          domainLookupStart,
          domainLookupEnd,
          connectStart,
          secureConnectionStart || connectEnd,
          connectEnd,
        ]
        timing.connection = times.map((time) => offset + time) as RequestTiming['connection']
      }
    }
    this.steps.timing = timing
    if (!this.writeWithBatch()) this.write()
  }

  write(): void {
    const active = log()
    const record = this.takeRecord()
    if (!active || !record) return
    if (!active.compact('request', record.owner.id, record, eventCountOf(record)))
      expandRequest(record, active)
  }

  private takeRecord(): RequestRecord | undefined {
    const steps = this.isPaused ? {} : this.takeSteps()
    if (this.unsent) steps.sent = this.takeSent(this.unsent)
    if (Object.keys(steps).length === 0) return undefined
    const { requestId, request, correlationId, number, sentAt } = this
    const { owner, inferred } = this.ownership
    const record: RequestRecord = Object.assign(steps, {
      requestId,
      owner: {
        id: owner?.id ?? requestId,
        type: owner?.type ?? request.type,
        tags: owner?.tags ?? NO_TAGS,
        correlationId,
      },
      number,
      originKey: request.originKey,
      timeOrigin: realClock.origin,
      sentAt,
    })
    if (inferred) record.inferred = true
    return record
  }

  /** The measured phases come after the terminal. */
  private takeSteps(): RequestSteps {
    const { steps } = this
    const { readAt, ended, timing } = steps
    this.steps = {}
    this.readAt ??= readAt
    this.hasEnded ||= ended !== undefined
    if (timing && !this.hasEnded) {
      this.steps.timing = timing
      delete steps.timing
    } else if (timing && ended?.readUntil !== undefined) {
      // The rest of the read was spent waiting for the page's thread.
      const arrivedAt = Math.max(timing.responseEnd, this.readAt ?? 0)
      if (ended.readUntil - arrivedAt >= NOTABLE_WAIT) {
        timing.bodyWait = [arrivedAt, ended.readUntil]
        ended.readUntil = arrivedAt
      }
    }
    return steps
  }

  private takeSent({ caller, cause, caused, usesReply }: NonNullable<typeof this.unsent>): RequestSent {
    const { method, url, headers, body } = this.request
    const { parent, possibleOwners } = this.ownership
    const traits = this.request.traits()
    const sent: RequestSent = { method, url, headers, origin: originOf(cause), caused, traits }
    this.unsent = undefined
    if (usesReply !== undefined) traits.usesReply = usesReply
    if (body.shown !== undefined) sent.body = copyValue(body.shown)
    if (parent) sent.parentId = parent.id
    if (possibleOwners) sent.possibleOwners = possibleOwners
    try {
      const frames = caller.frames()
      if (frames.length > 1) traits.frames = frames
      sent.callSource = caller.read()
    } catch {
      // The app's own way of writing stacks threw.
    }
    return sent
  }
}
