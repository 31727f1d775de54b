import type { BrowserContext } from '@playwright/test'
import { hostOf, isOtherSite } from '../../model/request-type'
import { isReport } from '../../recording/request-meaning'
import { isLoopback } from '../lines/served-scripts'
import { type AppRequest, bodyOf, type Channel, type Head, headOf, isWrite, type ReplyPart } from './request'

export const MAX_TAPE_BYTES = 256 * 2 ** 20

/** When something was recorded: in which step, and after how many requests. */
export interface TapePosition {
  step: number
  order: number
}

export interface TapedExchange extends TapePosition {
  request: AppRequest
  channel: Channel
  isWrite: boolean
  parts: (ReplyPart & TapePosition)[]
  /** The app gave up on it, so its reply is not whole. */
  isAborted: boolean
  /** Those that its reply set. */
  cookies: Parameters<BrowserContext['addCookies']>[0]
}

export interface TapedFile {
  status: number
  headers: Head['headers']
  body: Buffer
}

/** All that the servers gave one recorded run. It is kept in memory only. */
export class Tape {
  /** The app's requests and its documents, in the order in which they were sent. */
  readonly exchanges: TapedExchange[] = []
  /** Scripts, styles and pictures by address, which are the same whenever they are asked for. */
  readonly files = new Map<string, TapedFile>()
  /** The step in which each script was first loaded. */
  readonly scriptSteps = new Map<string, number>()
  /** The paths of their scripts. A page is never told when one has loaded, so nothing may wait for that. */
  readonly sharedWorkers = new Set<string>()
  /** What the user answered to each `confirm` and `prompt`. */
  readonly answers = new Map<string, string | boolean | null>()
  /** The test or a service worker made up some replies, so the server's own would be different. */
  isMocked = false
  hasServiceWorker = false
  private bytes = 0

  get isFull(): boolean {
    return this.bytes > MAX_TAPE_BYTES
  }

  /** The address of the first document. */
  get home(): string {
    return this.exchanges[0].request.url
  }

  add(request: AppRequest, channel: Channel, step: number): TapedExchange {
    const order = this.exchanges.length
    const exchange = { request, channel, step, order, parts: [], cookies: [], isAborted: false }
    this.bytes += request.body.length
    return this.exchanges[this.exchanges.push({ ...exchange, isWrite: isWrite(request) }) - 1]
  }

  addPart(exchange: TapedExchange, part: ReplyPart, step: number): void {
    if (part.kind === 'chunk') this.bytes += part.data.length
    if (!this.isFull) exchange.parts.push({ ...part, step, order: this.exchanges.length })
  }

  addFile(url: string, file: TapedFile): void {
    this.bytes += file.body.length
    if (!this.isFull) this.files.set(url, file)
  }

  /** The text of a script, or of a document that holds one. */
  textAt(url: string): string | undefined {
    const document = this.exchanges.find(
      ({ channel, request }) => channel === 'browser' && request.url === url,
    )
    return (this.files.get(url)?.body ?? (document && bodyOf(document.parts)))?.toString()
  }

  /** Analytics and the like: it has such a path, or goes to another site from which the app reads nothing. */
  isReport({ url }: AppRequest): boolean {
    const host = hostOf(url)
    const isReadFrom = ({ request, isWrite }: TapedExchange): boolean =>
      !isWrite && hostOf(request.url) === host
    return (
      isReport(url) ||
      (isOtherSite(url, this.home) && !isLoopback(new URL(url)) && !this.exchanges.some(isReadFrom))
    )
  }
}

export const isConnection = ({ channel }: TapedExchange): boolean =>
  channel === 'socket' || channel === 'events'

/** Its server sends parts when it likes, rather than as one answer. */
export const isPushed = (exchange: TapedExchange): boolean =>
  isConnection(exchange) || (!exchange.isAborted && exchange.parts.at(-1)?.kind !== 'end')

export function isStream(exchange: TapedExchange): boolean {
  const headers = new Headers(headOf(exchange.parts)?.headers)
  const type = headers.get('content-type') ?? ''
  const isChunked = exchange.parts.length > 3 && !headers.has('content-length') && /^$|text\/plain/.test(type)
  return exchange.channel === 'events' || isChunked || /event-stream|ndjson|jsonl/.test(type)
}
