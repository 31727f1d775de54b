// A replay's browser context has no way to any server. All that it sends, from pages, popups and workers alike,
// goes to a proxy in this process that forwards nothing.
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import type { Browser, BrowserContext, BrowserContextOptions } from '@playwright/test'
import type { AppRequest } from '../tape/request'
import type { TapedFile } from '../tape/tape'

export type ContextMaker = Pick<Browser, 'newContext'>
/** Nothing refuses the request. */
export type Answerer = (request: AppRequest) => Promise<TapedFile | undefined>

/** The tape holds bodies as the page got them, so what these say of the transfer is no longer true. */
const TRANSFER_HEADER = /^(?:content-(?:encoding|length)|transfer-encoding|connection|keep-alive|:.*)$/i

const headersOf = ({ headers }: TapedFile): [string, string][] =>
  headers
    .filter(([name]) => !TRANSFER_HEADER.test(name))
    .flatMap(([name, lines]) => lines.split('\n').map((value): [string, string] => [name, value]))

/** The proxy cannot read HTTPS and refuses it. With `hasHttps`, Playwright asks `answer` before it gets that far. */
export async function openSealedContext(
  browser: ContextMaker,
  options: BrowserContextOptions,
  answer: Answerer,
  hasHttps: boolean,
): Promise<BrowserContext> {
  const proxy = createServer(async (incoming, outgoing) => {
    try {
      const { method = '', url = '' } = incoming
      const headers = Object.fromEntries(
        Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]),
      )
      const reply = await answer({ method, url, headers, body: await text(incoming) })
      if (reply) outgoing.writeHead(reply.status, headersOf(reply).flat()).end(reply.body)
      else outgoing.destroy()
    } catch {
      outgoing.destroy()
    }
  })
  await once(proxy.listen(0, '127.0.0.1').unref(), 'listening')
  const closeProxy = (): void => proxy.close().closeAllConnections()
  try {
    const context = await browser.newContext({
      ...options,
      // Without the bypass rule, Chromium would reach this machine's own servers directly.
      proxy: { server: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, bypass: '<-loopback>' },
      clientCertificates: undefined,
      recordHar: undefined,
      recordVideo: undefined,
    })
    context.once('close', closeProxy)
    if (hasHttps)
      await context.route(/^https:/, async (route, request) => {
        const [method, url, headers] = [request.method(), request.url(), request.headers()]
        const reply = await answer({ method, url, headers, body: request.postData() ?? '' }).catch(
          () => undefined,
        )
        const answering = reply
          ? route.fulfill({ ...reply, headers: Object.fromEntries(headersOf(reply)) })
          : route.abort()
        await answering.catch(() => undefined)
      })
    return context
  } catch (error) {
    closeProxy()
    throw error
  }
}
