import type { Frame } from '@playwright/test'
import type { AgentMessage } from '../page/agent'
import {
  type AppRequest,
  bodyOf,
  type Head,
  headOf,
  isWrite,
  labelOf,
  type ReplyPart,
  wholeReply,
} from '../tape/request'
import { isPushed, type Tape, type TapedFile } from '../tape/tape'
import {
  type AskedRequest,
  isDevTraffic,
  type LiveRead,
  NETWORK_FAILURE,
  type TapePlayer,
} from '../tape/tape-player'
import { readdressed } from './debug-chunks'

/** Raw `Error.stack` texts, with the lines of the code as it was served. */
export interface Stacks {
  /** Where the app sent the request. */
  sent: string
  /** The async functions that were waiting when the reply came. Empty where the app used callbacks. */
  awaited: string
  /** Where promises were chained just before it was sent, the latest first. */
  earlier: string[]
}

/** A request of the app's, from when it is sent until the app has all of its reply. */
export interface AppCall {
  id: string
  frame: Frame
  asked: AskedRequest
  stacks: Stacks
  /** The request as this run sent it. */
  sent: AppRequest
  /** What the app has yet to get. */
  parts: ReplyPart[]
  /** `rest` lets the head and the first chunk through. */
  hold?: 'whole' | 'rest'
  hasBegun: boolean
  /** The call whose reply led to this one. */
  cause?: AppCall
  /** A timer sent a read that had been sent before. */
  isPoll: boolean
}

export type Treatment = 'whole' | 'rest' | 'fail' | undefined

const CACHING_HEADER = /^(?:cache-control|etag|last-modified|expires|pragma|date|age|vary)$/i

const cached = (headers: Head['headers'], how: string): Head['headers'] => [
  ...headers.filter(([name]) => !CACHING_HEADER.test(name)),
  ['cache-control', how],
]

const serverError = (url: string): ReplyPart[] =>
  wholeReply(
    url,
    500,
    [['content-type', 'application/json']],
    Buffer.from('{"error":"Internal Server Error"}'),
  )

/** Connects one replay's requests with their replies, and decides which part is delivered next. */
export class Switchboard {
  readonly calls: AppCall[] = []
  /** The writes that the browser sent by itself, other than forms. */
  readonly refused = new Set<string>()
  /** Says what is done to each new request. */
  treat: (asked: AskedRequest) => Treatment = () => undefined
  /** The call that was last given a reply, until a step or a timer takes over. */
  cause: AppCall | undefined
  /** Whether a timer has fired since the step was done. */
  isTimed = false
  private readonly answering = new Set<Promise<unknown>>()

  constructor(
    private readonly tape: Tape,
    readonly player: TapePlayer,
    private readonly readLive: LiveRead,
  ) {}

  hear(frame: Frame, message: AgentMessage): void {
    if (message.kind === 'request') return this.connect(frame, message)
    const call = 'id' in message ? this.calls.findLast(({ id }) => id === message.id) : undefined
    if (call && message.kind === 'awaited') call.stacks.awaited = message.stack
    if (call && message.kind === 'aborted') call.parts = []
  }

  /** For what the browser asks by itself: files, documents, forms, beacons, and whatever a worker sends. */
  async answerBrowser(request: AppRequest): Promise<TapedFile | undefined> {
    const file = request.method === 'GET' ? this.tape.files.get(request.url) : undefined
    // A file does not change during a hunt, so the browser need ask for it only once.
    if (file) return { ...file, headers: cached(file.headers, 'max-age=86400') }
    // What a worker, a beacon or a synchronous XHR sends is not on the tape. Only its reads are answered.
    const isDocument = request.headers.accept?.startsWith('text/html')
    if (!isDocument && isWrite(request) && !isDevTraffic(request)) this.refused.add(labelOf(request))
    const parts = await (isDocument
      ? this.player.answer(this.player.ask(request, 'browser'))
      : this.readLive(request))
    const head = parts && headOf(parts)
    return head && { status: head.status, headers: cached(head.headers, 'no-store'), body: bodyOf(parts) }
  }

  /** The parts that may go to the page now, of the oldest call that has any. Pushed ones are asked for apart. */
  async takeNext(isPush: boolean): Promise<{ call: AppCall; parts: ReplyPart[] } | undefined> {
    await Promise.all(this.answering)
    for (const call of this.calls) {
      const { asked, hold, hasBegun } = call
      if (hold === 'whole' || (hold === 'rest' && hasBegun)) continue
      if (!isPush && hasBegun && asked.exchange && isPushed(asked.exchange)) continue
      if (hold === 'rest') call.parts = withFirstChunkSplit(call.parts)
      const waiting = call.parts.findIndex((part) => !this.player.isDue(part, asked))
      const due = waiting < 0 ? call.parts.length : waiting
      // A connection opens first, so that the app can send its greeting and start to listen.
      const most = hold === 'rest' ? 2 : asked.channel === 'socket' ? 1 : Infinity
      const parts = call.parts.splice(0, Math.min(due, most))
      if (parts.length === 0) continue
      call.hasBegun = true
      this.cause = call
      if (asked.channel !== 'socket') return { call, parts }
      const requests = this.calls.map(({ asked, sent }) => [asked.exchange?.request, sent] as const)
      return { call, parts: parts.map((part) => readdressed(part, requests)) }
    }
    return undefined
  }

  private connect(
    frame: Frame,
    { id, request, channel, stack, earlier }: AgentMessage & { kind: 'request' },
  ): void {
    const asked = this.player.ask(request, channel)
    const treatment = this.treat(asked)
    const isPoll =
      this.isTimed && !asked.isWrite && this.calls.some((earlier) => earlier.asked.key === asked.key)
    const stacks = { sent: stack, awaited: '', earlier }
    const hold = treatment === 'fail' ? 'whole' : treatment
    const call: AppCall = {
      id,
      frame,
      asked,
      stacks,
      sent: request,
      parts: [],
      hold,
      hasBegun: false,
      cause: this.cause,
      isPoll,
    }
    this.calls.push(call)
    const reply = treatment === 'fail' ? Promise.resolve(serverError(request.url)) : this.player.answer(asked)
    const answering = reply
      .catch(() => NETWORK_FAILURE)
      .then((parts) => {
        call.parts = [...parts]
        this.answering.delete(answering)
      })
    this.answering.add(answering)
  }
}

/** A fast server's messages arrive as one chunk. The rest of the stream starts after the first of them. */
function withFirstChunkSplit(parts: ReplyPart[]): ReplyPart[] {
  const [head, first, ...rest] = parts
  if (first?.kind !== 'chunk' || first.event) return parts
  const bytes = Buffer.from(first.data, 'base64')
  const message = /^[^]*?\r?\n\r?\n|^.*\n/.exec(bytes.toString('latin1'))?.[0]
  if (!message || message.length === bytes.length) return parts
  const halves = [bytes.subarray(0, message.length), bytes.subarray(message.length)]
  return [head, ...halves.map((half) => ({ ...first, data: half.toString('base64') })), ...rest]
}
