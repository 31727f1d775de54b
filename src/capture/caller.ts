import type { CallSource } from '../model/events'
import { CallStack } from './call-stack'
import { currentFrames } from './causes/context'
import { chainOf, decidingSite, type SiteId, sitesOf } from './causes/sites'

export interface AppCaller {
  read(): CallSource | undefined
  /** Innermost first. */
  frames(): CallSource[]
}

class TracedCaller implements AppCaller {
  constructor(private readonly ids: readonly SiteId[]) {}

  read(): CallSource | undefined {
    return decidingSite(sitesOf(this.ids))?.source
  }

  frames(): CallSource[] {
    return chainOf(sitesOf(this.ids))
  }
}

/** The lines come from the transform where there is one, which costs next to nothing, and otherwise from a stack. */
export function appCallerOf(callee: (...all: never) => unknown, earlier?: CallStack): AppCaller {
  const ids = currentFrames()
  return ids.length > 0 ? new TracedCaller(ids) : new CallStack(callee, earlier)
}
