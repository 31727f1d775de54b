import { context } from '../../capture/causes/context'
import { log } from '../../capture/page-log'
import { messageOf } from '../../model/errors'

/** The browser tells of a rejection in a task of its own, so its chain is known only by what last woke the page. */
function noteUncaught(error: unknown): void {
  const { root, reply } = context().wake?.cause ?? {}
  if (!root || !reply?.failed) return
  const payload = { rootId: root.id, afterRequest: reply.requestId, error: messageOf(error) }
  log()?.emit(root.recorded(), 'root.threw', payload)
}

export function watchUncaught(): void {
  addEventListener('error', (event) => noteUncaught(event.error ?? event.message))
  addEventListener('unhandledrejection', (event) => noteUncaught(event.reason))
}
