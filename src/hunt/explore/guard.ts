// Decides what may leave the browser that explores. It stands below every page, so it also sees what a page's
// own routes miss: workers, the hops of a redirect, and what is sent while a page unloads.
import type { Browser } from '@playwright/test'
import { isDevServerTraffic } from '../../model/dev-traffic'
import { operationOf } from '../../model/operation'
import { isSafeMethod } from '../../recording/request-meaning'
import { isLoopback } from '../lines/served-scripts'

export interface Permissions {
  allowWrites?: boolean
  allowRemote?: boolean
}

export interface Refusal {
  /** `away` is a page of another origin, and `remote` is data from another machine. */
  cause: 'write' | 'away' | 'remote'
  method: string
  url: string
}

interface Outgoing {
  method: string
  url: string
  postData?: string
}

const CODE_OR_FONT = /^(?:Script|Stylesheet|Font)$/
/** An app runs without these, so the refusal of one is not worth a word. */
const DECORATION = /^(?:Image|Media|Manifest)$/
/** Some servers act on a GET. It is known by a verb that is a whole segment of its path, or a parameter's value. */
const DESTROYS =
  /(?:\/|[?&](?:action|do|op|_method)=)(?:delete|remove|destroy|toggle|unsubscribe)(?:\.php|[/?&]|$)/i
const SIGNS_OUT = /[/=](?:log|sign)[-_]?(?:out|off)(?:\.php|[/?&]|$)/i
const SEARCH = /\/_?(?:search|suggest|autocomplete)\/?$/

/** A wrong guess here would change the user's data, so a POST must show that it only asks. */
function onlyReads({ method, url, postData = '' }: Outgoing): boolean {
  if (isSafeMethod(method)) return !DESTROYS.test(url)
  const operation = operationOf(method, url, postData)
  if (operation) return operation.protocol === 'graphql' && operation.read && postData.includes('"query"')
  return method === 'POST' && SEARCH.test(new URL(url).pathname)
}

export class Guard {
  /** In the order in which they were made. */
  readonly refusals: Refusal[] = []

  constructor(
    private readonly origin: string,
    private readonly permissions: Permissions,
  ) {}

  async watch(browser: Browser): Promise<void> {
    const session = await browser.newBrowserCDPSession()
    session.on('Fetch.requestPaused', ({ requestId, request, resourceType }) => {
      const { method, url } = request
      const cause = this.objectionTo(request, resourceType)
      if (cause && !isDevServerTraffic(url) && !DECORATION.test(resourceType))
        this.refusals.push({ cause, method, url })
      const answered = !cause
        ? session.send('Fetch.continueRequest', { requestId })
        : // A navigation that is aborted leaves the page as it was, where one that fails would replace it.
          session.send('Fetch.failRequest', {
            requestId,
            errorReason: resourceType === 'Document' ? 'Aborted' : 'ConnectionRefused',
          })
      // The page may have closed meanwhile.
      answered.catch(() => undefined)
    })
    await session.send('Fetch.enable')
  }

  /** Whether a socket may be opened to this address. */
  mayConnect(url: string): boolean {
    if (this.permissions.allowRemote || isLoopback(new URL(url))) return true
    this.refusals.push({ cause: 'remote', method: 'WS', url })
    return false
  }

  private objectionTo(request: Outgoing, type: string): Refusal['cause'] | undefined {
    const { allowWrites, allowRemote } = this.permissions
    const address = new URL(request.url)
    if (type === 'Document' && address.origin !== this.origin) return 'away'
    // An app's libraries and fonts often come from elsewhere, and it would not start without them.
    if (CODE_OR_FONT.test(type) && isSafeMethod(request.method)) return undefined
    if (!allowRemote && !isLoopback(address)) return 'remote'
    // Signing out would end the stored session, which every later visit needs.
    if (SIGNS_OUT.test(request.url)) return 'write'
    return allowWrites || onlyReads(request) ? undefined : 'write'
  }
}
