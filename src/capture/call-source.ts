import { Cache } from '../model/cache'
import { entryOf } from '../model/collections'
import type { CallSource } from '../model/events'
import { framesOf, type StackFrame } from '../model/stack'

export type Caller = (CallSource & { raw: string; function?: string }) | undefined

const MAX_REMEMBERED = 1000

const parsed = /* @__PURE__ */ new Cache<string, Caller>(MAX_REMEMBERED)

/** Turns a place in compiled code into its place in the source, where it knows it. */
type SourceLocator = (url: string, line: number, column: number) => CallSource | undefined

// On the global object, since the dev server loads the locator outside the app's bundle of this module.
const LOCATOR = /* @__PURE__ */ Symbol.for('frontcpu.locator')
type LocatorHost = { [LOCATOR]?: SourceLocator }

export function setSourceLocator(locator: SourceLocator): void {
  ;(globalThis as LocatorHost)[LOCATOR] = locator
}

/** A place in the app's code. Reading a stack costs as much as taking it, and less when several are read at once. */
export interface UnreadSource {
  read(): CallSource | undefined
}

export class CallSite implements UnreadSource {
  /** Set by `Error.captureStackTrace`, which makes its text on the first read. */
  declare stack: unknown
  #source: Caller | null = null

  constructor(private readonly framesToSkip: number) {}

  read(): Caller {
    if (this.#source !== null) return this.#source
    const { stack } = this
    if (typeof stack !== 'string') return (this.#source = undefined)
    return (this.#source = entryOf(parsed, stack, () => parseFrame(stack, this.framesToSkip)))
  }
}

/** An unread source is known by its method and not its class, since it may come from another copy of the library. */
export function resolved(source: CallSource | UnreadSource | undefined): CallSource | undefined {
  return source && 'read' in source ? source.read() : source
}

/** The line that called `callee`, which must be this function's own caller. */
export function callerOf(callee: (...all: never) => unknown): CallSite {
  if (typeof Error.captureStackTrace !== 'function')
    return Object.assign(new CallSite(2), { stack: new Error().stack })
  const site = new CallSite(0)
  const limit = Error.stackTraceLimit
  // The cost of a stack is in its frames, and one is enough. `Reflect.set` cannot throw on a frozen Error.
  if (limit !== undefined) Reflect.set(Error, 'stackTraceLimit', 1)
  Error.captureStackTrace(site, callee)
  if (limit !== undefined) Reflect.set(Error, 'stackTraceLimit', limit)
  return site
}

export function parseFrame(stack: string, index: number): Caller {
  const frame = framesOf(stack).at(index)
  return frame && located(frame)
}

/** A frame's place in the app's source, where that is known, and otherwise in the code that ran. */
export function located({ file: url, line, column, raw }: StackFrame): NonNullable<Caller> {
  const inSource = (globalThis as LocatorHost)[LOCATOR]?.(url, line, column)
  const source = { file: url.replace(/\?.*/, ''), line, column, ...inSource, raw }
  // `raw` is part of an instruction's context. It is not enumerable, so that it stays out of recordings.
  return Object.defineProperty(source, 'raw', { enumerable: false })
}
