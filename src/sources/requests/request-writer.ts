import type { AppCaller } from '../../capture/caller'
import { type Cause, causedBy } from '../../capture/causes/cause'
import { DURING_EX, type EventOwner, NO_TAGS } from '../../capture/event-owner'
import { matchTimings } from '../../capture/network/resource-timing'
import { ownerOfRequest, type RequestOwnership } from '../../capture/owners'
import { log } from '../../capture/page-log'
import type { Emitter } from '../../capture/sink'
import { originOf } from '../../capture/watched-instruction'
import type { Caused } from '../../model/app-events'
import { type EpochMilliseconds, realClock } from '../../model/clock'
import type { CallSource } from '../../model/events'
import type { RequestDescription } from './request-description'
import { NOTABLE_WAIT, RequestEdges } from './request-edges'
import { emitEnding, type RequestEnded } from './request-ending'
import { usesReply } from './uses-reply'

export interface RequestAnswered {
  /** When the headers reached the page's thread. */
  seenAt: EpochMilliseconds
  /** When they reached the app: later, if provoking held them. */
  at: EpochMilliseconds
  /** 0 for an opaque reply. */
  status: number
  /** A reply's headers cannot change, so they are read with the batch. */
  headers: Headers | Map<string, string> | undefined
  /** From 400 on, with the server's message. */
  error?: string
}

/** What has happened to a request and is not yet written. */
interface Steps {
  answered?: RequestAnswered
  readAt?: EpochMilliseconds
  ended?: RequestEnded
}

interface Sending {
  caller: AppCaller
  cause: Cause
  caused: Caused
  usesReply: boolean | undefined
}

const due = /* @__PURE__ */ new Set<RequestWriter>()
let requestsWritten = 0

function writeDue(): void {
  matchTimings()
  for (const writer of due) writer.beforeBatch?.()
  const writers = [...due]
  due.clear()
  for (const writer of writers) writer.write()
}

/** Gathers the steps of one request, and writes their events when the batch goes. */
export class RequestWriter {
  steps: Steps = {}
  /** While set, all after the sending waits: the server's message is on its way. */
  isPaused = false
  beforeBatch: (() => void) | undefined
  private readonly number = ++requestsWritten
  private readonly ownership: RequestOwnership
  private readonly correlationId: string
  private unsent: Sending | undefined
  private timing: { entry: PerformanceResourceTiming; seenAt: EpochMilliseconds } | undefined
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

  get owner(): EventOwner {
    const { correlationId } = this
    const own = { id: this.requestId, type: this.request.type, tags: NO_TAGS, context: { correlationId } }
    return this.ownership.owner ?? { ...own, stage: 'EX', status: 'executing' }
  }

  /** Call after each change of `steps`. Within another instruction, they must come before that one's end. */
  changed(): void {
    const waitsForBatch = !this.ownership.owner && (due.size > 0 || log()?.defer(writeDue))
    if (waitsForBatch) due.add(this)
    else this.write()
  }

  /** `seenAt` is when the headers reached the page's thread. */
  measured(entry: PerformanceResourceTiming, seenAt: EpochMilliseconds): void {
    this.timing = { entry, seenAt }
    if (!due.has(this)) this.write()
  }

  write(): void {
    const active = log()
    const { unsent, steps, isPaused } = this
    this.unsent = undefined
    if (unsent && active) this.emitSending(active, unsent)
    if (isPaused) return
    this.steps = {}
    this.readAt ??= steps.readAt
    this.hasEnded ||= steps.ended !== undefined
    if (active) this.emitSteps(active, steps)
  }

  private emitSending(log: Emitter, { caller, cause, caused, usesReply }: Sending): void {
    const { requestId, request, owner, sentAt: at } = this
    const { method, url, headers, body } = request
    const { parent, inferred, possibleOwners } = this.ownership
    const traits = request.traits()
    if (usesReply !== undefined) traits.usesReply = usesReply
    let callSource: CallSource | undefined
    try {
      const frames = caller.frames()
      if (frames.length > 1) traits.frames = frames
      callSource = caller.read()
    } catch {
      // The app's own way of writing stacks threw.
    }
    if (!this.ownership.owner) {
      const created = {
        instructionType: owner.type,
        payload: { url, body: body.shown },
        origin: originOf(cause),
      }
      log.emit(
        owner,
        'instruction.created',
        { ...created, kind: 'request', parentId: parent?.id, inferred, possibleOwners, ...caused },
        { at, callSource, pipelineStage: 'IF', instructionStatus: 'pending' },
      )
      log.emit(owner, 'instruction.executing', {}, { at })
    }
    const sent = { method, url, headers, requestId, inferred, possibleOwners, ...caused, ...traits }
    log.emit(owner, 'network.request_sent', sent, { at, callSource, ...DURING_EX })
  }

  private emitSteps(log: Emitter, { answered, readAt, ended }: Steps): void {
    const { requestId, owner, sentAt } = this
    const { inferred } = this.ownership
    const edges = new RequestEdges(
      log,
      owner,
      { requestId, originKey: this.request.originKey },
      this.number,
      sentAt,
    )
    // The measured phases come after the terminal.
    const timing = this.hasEnded ? this.timing : undefined
    const bodyWait = timing && this.bodyWaitOf(timing.entry, ended?.readUntil)
    if (answered) {
      const { seenAt, at, status, headers, error } = answered
      edges.firstByte(seenAt)
      const payload = { status, ...sizeOf(headers), error, latency: seenAt - sentAt, requestId, inferred }
      log.emit(owner, 'network.response_received', payload, { at, ...DURING_EX })
    }
    if (readAt !== undefined) edges.read('START', readAt)
    if (ended) {
      const { at, readUntil, failure } = ended
      if (readUntil !== undefined) edges.read('END', bodyWait?.[0] ?? readUntil)
      edges.terminal(ended)
      if (failure) {
        const { phase, error } = failure
        log.emit(owner, 'network.error', { phase, error, requestId, inferred }, { at, ...DURING_EX })
      }
      if (!this.ownership.owner) emitEnding(log, owner, sentAt, ended)
    }
    if (!timing) return
    this.timing = undefined
    edges.measured(timing.entry, timing.seenAt, bodyWait)
  }

  /** The end of a read, if that was spent waiting for the page's thread with the whole body there. */
  private bodyWaitOf(
    { responseEnd }: PerformanceResourceTiming,
    readUntil: EpochMilliseconds | undefined,
  ): [EpochMilliseconds, EpochMilliseconds] | undefined {
    const arrivedAt = Math.max(realClock.origin + responseEnd, this.readAt ?? 0)
    return readUntil !== undefined && readUntil - arrivedAt >= NOTABLE_WAIT
      ? [arrivedAt, readUntil]
      : undefined
  }
}

/** With an `encoding`, the size is that of the compressed body. */
function sizeOf(headers: RequestAnswered['headers']): { size?: number; encoding?: string } {
  const size = headers?.get('content-length')
  return size ? { size: Number(size), encoding: headers?.get('content-encoding') || undefined } : {}
}
