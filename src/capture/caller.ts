import type { CallSource } from '../model/events'
import { CallStack } from './call-stack'
import { context } from './causes/context'
import { decidingSite, sitesOf } from './causes/sites'

/** The app's lines that led to a call. */
export interface AppCaller {
  /** The one line to show. */
  read(): CallSource | undefined
  /** Innermost first. */
  frames(): CallSource[]
}

/** From the transform where there is one, which costs next to nothing, and otherwise from a stack. */
export function appCallerOf(callee: (...all: never) => unknown): AppCaller {
  const { frame } = context()
  if (!frame) return new CallStack(callee)
  return {
    read: () => decidingSite(sitesOf(frame))?.source,
    frames: () => sitesOf(frame).map(({ source }) => source),
  }
}
