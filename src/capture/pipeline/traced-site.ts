import { runningCall } from '../causes/context'
import { siteOf } from '../causes/sites'
import type { DispatchSite } from './observed'

const sites = /* @__PURE__ */ new WeakMap<object, DispatchSite>()

/** The app's call that is running, where the transform has marked it. That costs a fraction of a stack. */
export function tracedSite(): DispatchSite | undefined {
  const source = siteOf(runningCall())?.source
  if (!source) return undefined
  let site = sites.get(source)
  if (!site) {
    const caller = { ...source, raw: `at ${source.file}:${source.line}:${source.column}` }
    // `raw` is part of an instruction's context. It is not enumerable, so that it stays out of recordings.
    Object.defineProperty(caller, 'raw', { enumerable: false })
    sites.set(source, (site = { read: () => caller }))
  }
  return site
}
