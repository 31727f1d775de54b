import { isDevServerTraffic } from '../../model/dev-traffic'
import { isSafeMethod } from '../../recording/request-meaning'
import { isLongEnoughToReplace, type Lessons } from './lessons'
import {
  type AppRequest,
  areOtherRecords,
  bodyOf,
  type Channel,
  headOf,
  isWrite,
  labelOf,
  type ReplyPart,
  targetOf,
} from './request'
import { type TapedExchange, isConnection, isPushed, type TapePosition, type Tape } from './tape'

/** One request of a replay. */
export interface AskedRequest {
  /** As the tape has it, or would have. */
  request: AppRequest
  key: string
  step: number
  channel: Channel
  /** It changes something on the app's server: it is no read, and no analytics. */
  isWrite: boolean
  exchange?: TapedExchange
}

/** A reply that a real server might not have given. */
export interface DoubtfulReply {
  label: string
  reply: string
  isWrite: boolean
}

/** Asks the app's own server. It gives nothing where that is not allowed, or fails. */
export type LiveRead = (request: AppRequest) => Promise<ReplyPart[] | undefined>

const CREATED = 201
export const NETWORK_FAILURE: ReplyPart[] = [{ kind: 'end', isFailure: true }]

export const isDevTraffic = ({ url, headers }: AppRequest): boolean =>
  isDevServerTraffic(url, headers.protocols ?? headers.accept)

/**
 * Stands in for the servers in one replay. Their state is taken to be the writes that the replay has sent, and a
 * read gets the reply that was recorded in that state. Where the tape has no such reply, a doubt is noted.
 */
export class TapePlayer {
  step = 0
  readonly asked: AskedRequest[] = []
  /** By the request's key. A later reply that is sure takes the doubt away. */
  readonly doubts = new Map<string, DoubtfulReply>()
  readonly refused = new Set<string>()
  private readonly used = new Set<TapedExchange>()
  private readonly sent = new Set<TapedExchange>()
  /** Each value that the page has generated in this run, and the one that it generated in the recorded run. */
  private readonly tapedValues = new Map<string, string>()
  private readonly writes: TapedExchange[]

  constructor(
    private readonly tape: Tape,
    private readonly lessons: Lessons,
    private readonly readLive: LiveRead,
    private readonly isLearning: boolean,
  ) {
    this.writes = tape.exchanges.filter(({ request }) => this.isAppWrite(request))
  }

  beginStep(step: number): void {
    this.step = step
    if (this.isLearning)
      for (const write of this.writes)
        if (write.step < step && !this.sent.has(write)) this.lessons.waived.add(write)
  }

  /** Finds a request on the tape. The server has not had it until `answer` is called. */
  ask(given: AppRequest, channel: Channel): AskedRequest {
    const request = this.withTapedValues(given)
    const exchange = this.choose(request, channel)
    if (exchange) {
      this.used.add(exchange)
      for (const [, taped, now] of this.lessons.replacedValues(exchange, request))
        if (isLongEnoughToReplace(taped) && isLongEnoughToReplace(now)) this.tapedValues.set(now, taped)
    }
    const { step } = this
    const key = this.lessons.keyOf(request)
    const isWrite = this.isAppWrite(request)
    const asked = { request: exchange?.request ?? request, key, step, channel, exchange, isWrite }
    this.asked.push(asked)
    return asked
  }

  async answer(asked: AskedRequest): Promise<ReplyPart[]> {
    const { request, exchange, key } = asked
    if (asked.isWrite && exchange) this.noteSent(exchange)
    if (exchange && isPushed(exchange)) return exchange.parts
    if (asked.channel === 'socket') return []
    const [parts, isSure] = isWrite(request) ? this.answerWrite(asked) : await this.answerRead(asked)
    if (isSure || isDevTraffic(request) || this.tape.isReport(request)) this.doubts.delete(key)
    else
      this.doubts.set(key, {
        label: labelOf(request),
        reply: bodyOf(parts).toString('base64'),
        isWrite: asked.isWrite,
      })
    return this.withOwnValues(parts)
  }

  /** Whether a pushed part may come yet: its step has come, and the writes before it have been sent. */
  isDue(part: ReplyPart & Partial<TapePosition>, { exchange, step }: AskedRequest): boolean {
    if (!exchange || !isPushed(exchange) || part.kind === 'head') return true
    return (
      (part.step ?? 0) <= Math.max(this.step, exchange.step, step) &&
      this.hasSentAllBefore(part.order ?? 0, exchange.request)
    )
  }

  private isAppWrite(request: AppRequest): boolean {
    return isWrite(request) && !isDevTraffic(request) && !this.tape.isReport(request)
  }

  private hasSentAllBefore(order: number, request: AppRequest): boolean {
    return this.writes
      .filter((one) => one.order < order && !this.sent.has(one) && !this.lessons.waived.has(one))
      .every((one) => areOtherRecords(one.request, request))
  }

  private hasSentAnyAfter({ order, request }: TapedExchange): boolean {
    return this.writes.some(
      (one) => one.order > order && this.sent.has(one) && !areOtherRecords(one.request, request),
    )
  }

  /** A save replaces the earlier saves of its record, which a debounce may have left out. */
  private noteSent(write: TapedExchange): void {
    this.sent.add(write)
    for (const earlier of this.writes.filter(({ order }) => order < write.order))
      if (isSave(earlier) && targetOf(earlier.request) === targetOf(write.request)) this.sent.add(earlier)
  }

  private choose(request: AppRequest, channel: Channel): TapedExchange | undefined {
    const isSameSort = (one: TapedExchange): boolean =>
      (one.channel === 'browser') === (channel === 'browser')
    const find = (): TapedExchange[] => this.lessons.recordingsOf(request).filter(isSameSort)
    if (this.isLearning && find().length === 0) {
      const unasked = this.tape.exchanges.filter((one) => !this.used.has(one))
      const distance = ({ step }: TapedExchange): number => Math.abs(step - this.step)
      this.lessons.learn(
        request,
        unasked.filter((one) => distance(one) <= 1).sort((a, b) => distance(a) - distance(b)),
      )
    }
    const recordings = find()
    const whole = recordings.filter((one) => !one.isAborted || isConnection(one))
    if (isWrite(request)) {
      const unused = recordings.filter((one) => !this.used.has(one))
      return unused.find(({ step }) => step === this.step) ?? unused.at(0) ?? recordings.at(-1)
    }
    // Of the replies that this run's writes allow, take the latest state and step, and within those each in turn.
    const allowed = whole.filter(({ order }) => this.hasSentAllBefore(order, request))
    const fresh = allowed.filter((one) => !this.hasSentAnyAfter(one))
    if (fresh.length === 0) return allowed.at(-1)
    const step = (fresh.findLast((one) => one.step <= this.step) ?? fresh[0]).step
    const turns = fresh.filter((one) => one.step === step)
    return turns.find((one) => !this.used.has(one)) ?? turns.at(-1)
  }

  private answerWrite({ request, exchange, isWrite }: AskedRequest): [ReplyPart[], isSure: boolean] {
    if (exchange && !exchange.isAborted) {
      const isInOrder = this.hasSentAllBefore(exchange.order, request) && !this.hasSentAnyAfter(exchange)
      return [exchange.parts, isInOrder]
    }
    if (isWrite && !exchange) this.refused.add(labelOf(request))
    // Two saves may have been merged into one, which the server would answer much as it did the later.
    const saves = this.writes.filter((one) => !one.isAborted && targetOf(one.request) === targetOf(request))
    const save = saves.findLast(({ step }) => step <= this.step) ?? saves.at(0)
    if (save) this.noteSent(save)
    return [save?.parts ?? NETWORK_FAILURE, false]
  }

  private async answerRead({ request, exchange }: AskedRequest): Promise<[ReplyPart[], isSure: boolean]> {
    if (exchange && !this.hasSentAnyAfter(exchange)) return [exchange.parts, true]
    const mayAsk = isSafeMethod(request.method) && !isDevTraffic(request)
    const live = mayAsk ? await this.readLive(request) : undefined
    // The server is as the recorded run left it, which is this run's state only once it has sent every write.
    const isLiveCurrent =
      live !== undefined && !this.tape.isMocked && this.hasSentAllBefore(Infinity, request)
    if (!exchange) return [live ?? NETWORK_FAILURE, isLiveCurrent]
    const isUnchanged =
      live !== undefined && !this.tape.isMocked && bodyOf(live).equals(bodyOf(exchange.parts))
    return [isLiveCurrent && !isUnchanged ? live : exchange.parts, isUnchanged]
  }

  private withTapedValues(request: AppRequest): AppRequest {
    let { url, body } = request
    for (const [now, taped] of this.tapedValues)
      [url, body] = [url, body].map((text) => text.split(now).join(taped))
    return { ...request, url, body }
  }

  /** A server echoes the ids that a page gives it. */
  private withOwnValues(parts: ReplyPart[]): ReplyPart[] {
    if (this.tapedValues.size === 0) return parts
    return parts.map((part) => {
      if (part.kind !== 'chunk') return part
      let text = atob(part.data)
      for (const [now, taped] of this.tapedValues)
        text = text.split(taped).join(Buffer.from(now).toString('latin1'))
      return { ...part, data: btoa(text) }
    })
  }
}

/** It overwrites a record, where a reply of 201 says that it made a new one. */
export const isSave = ({ parts }: TapedExchange): boolean => headOf(parts)?.status !== CREATED
