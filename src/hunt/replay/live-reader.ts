import type { BrowserContext } from '@playwright/test'
import type { Milliseconds } from '../../model/clock'
import { entryOf } from '../../model/collections'
import { isSafeMethod } from '../../recording/request-meaning'
import type { Journey } from '../journey'
import { type AppRequest, headOf, type ReplyPart, wholeReply } from '../tape/request'
import type { ContextMaker } from './sealed-context'

const MAX_WAIT: Milliseconds = 10_000
const HOP_HEADER = /^(?:host|connection|proxy-.*|if-.*|accept-encoding|x-http-method.*|x-method-override)$/i

/** The one way from a replay to a server. It takes only reads, only to the app's own origins, and each only once. */
export class LiveReader {
  private readonly replies = new Map<string, Promise<ReplyPart[] | undefined>>()
  private readonly origins: Set<string>
  private context: Promise<BrowserContext> | undefined

  constructor(
    private readonly browser: ContextMaker,
    private readonly journey: Journey,
  ) {
    const { exchanges, home, isMocked } = journey.tape
    // A mocked or refused request never reached its server, which may be a real one.
    const own = isMocked
      ? []
      : exchanges.filter(({ request, parts }) => headOf(parts) && !journey.tape.isReport(request))
    this.origins = new Set([home, ...own.map(({ request }) => request.url)].map((url) => new URL(url).origin))
  }

  async read(request: AppRequest, from: BrowserContext): Promise<ReplyPart[] | undefined> {
    const { method, url } = request
    if (!isSafeMethod(method) || !this.origins.has(new URL(url).origin)) return undefined
    const key = [method, url, request.headers.accept, request.headers.range].join(' ')
    const cookie = (await from.cookies(url)).map(({ name, value }) => `${name}=${value}`).join('; ')
    return entryOf(this.replies, key, () => this.fetch(request, cookie).catch(() => undefined))
  }

  async close(): Promise<void> {
    await (await this.context)?.close()
  }

  private async fetch({ method, url, headers }: AppRequest, cookie: string): Promise<ReplyPart[]> {
    this.context ??= this.browser.newContext({ ...this.journey.start, storageState: undefined })
    const own = Object.entries(headers).filter(([name]) => !HOP_HEADER.test(name))
    const response = await (
      await this.context
    ).request.fetch(url, {
      method,
      headers: { ...Object.fromEntries(own), cookie },
      timeout: MAX_WAIT,
    })
    return wholeReply(
      response.url(),
      response.status(),
      Object.entries(response.headers()),
      await response.body(),
    )
  }
}
