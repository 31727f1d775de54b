import type { Dialog, Page, Request } from '@playwright/test'
import { isDevServerTraffic } from '../../model/dev-traffic'
import { pathOf } from '../../model/request-type'
import { labelOf } from '../tape/request'
import type { Tape } from '../tape/tape'

/** What the browser tells of a page during one replay. It also answers dialogs as the recorded user did. */
export class PageEvents {
  readonly errors: Error[] = []
  /** The text of each `alert`. */
  readonly alerts: string[] = []
  readonly requestedFiles = new Set<string>()
  /** The documents, scripts and styles that are on their way. */
  readonly loading = new Set<Request>()

  /** `unseen` is given the requests that did not pass through the page's agent. */
  constructor(
    private readonly tape: Tape,
    private readonly unseen: Set<string>,
  ) {}

  /** A page goes on from one replay to the next, and has none in between. */
  static listenTo(page: Page, current: () => PageEvents | undefined): void {
    const onEnd = (request: Request): unknown => current()?.loading.delete(request)
    page.on('pageerror', (error) => current()?.errors.push(error))
    page.on('dialog', (dialog) => (current()?.answer(dialog) ?? dialog.accept()).catch(() => undefined))
    page.on('request', (request) => current()?.note(request))
    page.on('requestfinished', onEnd).on('requestfailed', onEnd)
  }

  private answer(dialog: Dialog): Promise<void> {
    const answer = this.tape.answers.get(dialog.message())
    if (dialog.type() === 'alert') this.alerts.push(dialog.message())
    const text = typeof answer === 'string' ? answer : undefined
    return answer === false || answer === null ? dialog.dismiss() : dialog.accept(text)
  }

  private note(request: Request): void {
    const [url, type] = [request.url(), request.resourceType()]
    if (!url.startsWith('http')) return
    this.requestedFiles.add(url)
    if (/^(?:document|script|stylesheet)$/.test(type) && !this.tape.sharedWorkers.has(pathOf(url)))
      this.loading.add(request)
    if (/^(?:fetch|xhr)$/.test(type) && !isDevServerTraffic(url))
      this.unseen.add(labelOf({ method: request.method(), url, headers: {}, body: '' }))
  }
}
