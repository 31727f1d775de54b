import type { CallStack } from '../../capture/call-stack'
import type { AppCaller } from '../../capture/caller'
import type { Cause } from '../../capture/causes/cause'
import { currentCause, replyArrives } from '../../capture/causes/context'
import { afterThisTask } from '../../capture/causes/page-state'
import { Reply } from '../../capture/causes/reply'
import type { EventOwner } from '../../capture/event-owner'
import { collectTimings, type TimingWatch, watchResourceTiming } from '../../capture/network/resource-timing'
import { hide, type Hiding, unhide } from '../../capture/network/unwatched'
import { log, nextId } from '../../capture/page-log'
import { learnFromHeaders, learnFromReply } from '../../redaction/handed-secrets'
import { type EpochMilliseconds, type Milliseconds, realClock } from '../../model/clock'
import type { ReasonClass } from '../../model/events'
import { operationError } from '../../model/operation'
import { httpErrorText } from '../../model/server-message'
import { type Provocation, provoking } from './provoke/provocation'
import type { RequestDescription, RequestFacts } from './request-description'
import type { RequestEnded } from './request-ending'
import { type RequestAnswered, RequestWriter } from './request-writer'

/** Starts the record of a request, unless it is one to leave alone. `describe` may throw on bad arguments. */
export type BeginRequest = (
  describe: () => RequestFacts,
  callee: (...all: never) => unknown,
  earlier?: CallStack,
) => WatchedRequest | undefined

/** A batch that is sent this soon after the headers may be running in the same task as they are. */
const SAME_TASK: Milliseconds = 2
const WORTH_EXPLAINING: Milliseconds = 200

/** One request of the app's: part of the instruction that made it, or else an instruction of its own. */
export class WatchedRequest {
  provocation: Provocation | undefined
  hasEnded = false
  readonly reply: Reply
  private readonly cause: Cause = currentCause()
  private readonly sentAt = realClock.now()
  /** Absent for a request that its sender records. */
  private readonly writer: RequestWriter | undefined
  private timing: TimingWatch | undefined
  private seenAt: EpochMilliseconds | undefined
  private response: RequestAnswered | undefined
  private isReading = false
  private awaitsMessage = false

  constructor(
    readonly description: RequestDescription,
    private readonly sender: AppCaller | { requestId: string; owner: EventOwner },
  ) {
    this.reply = new Reply('requestId' in sender ? sender.requestId : nextId())
    if (!('requestId' in sender))
      this.writer = new RequestWriter(this.reply.requestId, this.sentAt, description, this.cause, sender)
    this.cause.root.hold()
  }

  /** Sets `provocation`, if provoking is on and matches this request. */
  provoke(): void {
    this.provocation = provoking().provoker?.begin(this.description, this.reply.requestId, () => {
      // What provoking records must come after the request itself.
      this.writer?.write()
      return this.writer?.owner ?? (this.sender as { owner: EventOwner }).owner
    })
  }

  send<Result>(start: () => Result): Result {
    const outer = this.leaving()
    try {
      return start()
    } finally {
      this.left(outer)
    }
  }

  /** Until `left`, it is hidden from any second watcher further down the chain. */
  leaving(): Hiding {
    const { writer } = this
    if (writer) {
      this.timing = watchResourceTiming(this.description.url, (entry) =>
        writer.measured(entry, this.seenAt ?? this.sentAt),
      )
    }
    return hide()
  }

  left(outer: Hiding): void {
    unhide(outer)
    this.timing?.started()
  }

  /** The headers have reached the page, although provoking may keep them from the app. */
  headersSeen(): EpochMilliseconds {
    if (this.seenAt === undefined) this.timing?.answered()
    return (this.seenAt ??= realClock.now())
  }

  get isAnswered(): boolean {
    return this.response !== undefined
  }

  answered(status: number, headers: Headers | Map<string, string> | undefined): void {
    if (this.response || this.hasEnded) return
    const seenAt = this.headersSeen()
    this.response = { seenAt, at: this.provocation ? realClock.now() : seenAt, status, headers }
    if (headers && !log()?.defer(() => learnFromHeaders(headers))) learnFromHeaders(headers)
    this.reply.failed = status >= 400
    if (!this.writer) return
    this.writer.isPaused = this.reply.failed
    this.writer.steps.answered = this.response
    this.writer.changed()
  }

  /** Call just before the app is handed the headers, a part of the body or a failure. */
  wake(): void {
    replyArrives(this.cause, this.reply)
  }

  /** If the app does not start on the body soon, the request ended with its headers. */
  completeUnlessRead(drain: () => void): void {
    const { writer, response } = this
    const complete = (): void => {
      if (this.isReading || this.hasEnded) return
      this.complete(response?.at)
      // The browser may give no timings until a body is read, and they tell why a request was slow.
      if (writer && response && response.seenAt - this.sentAt >= WORTH_EXPLAINING) drain()
    }
    afterThisTask(complete)
    if (response && writer)
      writer.beforeBatch = () => this.isReading || realClock.now() - response.at < SAME_TASK || complete()
  }

  startReading(): void {
    if (this.hasEnded || this.isReading) return
    this.isReading = true
    if (!this.writer) return
    this.writer.steps.readAt = realClock.now()
    this.writer.changed()
  }

  /** `body` is its text or what that parses to; undefined if the app took it in another form. */
  bodyRead(body: unknown): void {
    const { description, reply } = this
    if (body !== undefined) learnFromReply(description, (reply.body = body))
    description.replyWasRead()
    const error = !reply.failed && description.operation && operationError(description.operation, body)
    if (error) this.fail(error, 'other', 'DECODE')
    else this.complete()
  }

  complete(at = realClock.now()): void {
    this.end(this.isReading ? { at, readUntil: at } : { at })
  }

  fail(error: string, reasonClass: ReasonClass, phase = this.isReading ? 'READ' : 'TTFB'): void {
    this.reply.failed = true
    this.end({ at: realClock.now(), failure: { phase, error, reasonClass } })
  }

  /** Keeps the failure from being recorded until the start of the error's body is known. Never rejects. */
  async explainedBy(start: Promise<string>): Promise<void> {
    this.awaitsMessage = true
    this.cause.root.hold()
    this.explain((await start) || undefined)
    this.cause.root.release()
  }

  private explain(body: unknown): void {
    const { writer, response } = this
    if (!writer?.isPaused || !response) return
    response.error = httpErrorText(response.status, body)
    if (writer.steps.ended) writer.steps.ended.httpError = response.error
    writer.isPaused = false
    writer.changed()
  }

  private end(ended: RequestEnded): void {
    if (this.hasEnded) return
    this.hasEnded = true
    const { writer, response, provocation, reply } = this
    provocation?.end(ended.failure?.reasonClass !== 'cancelled')
    if (provocation?.delay) ended.delay = provocation.delay
    if (response) ended.status = response.status
    else this.timing?.forget()
    if (writer) {
      if (response?.error) ended.httpError = response.error
      writer.steps.ended = ended
      if (!this.awaitsMessage || reply.body !== undefined) this.explain(reply.body)
      collectTimings()
      writer.changed()
    }
    this.cause.root.release()
  }
}
