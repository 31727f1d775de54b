import type { CallSource } from './events'

const MOST_REMEMBERED = 1000
const FRAME = /^\s*(?:at (?:async )?(?:.*? \()?|[^@]*@)(.+?):(\d+):(\d+)\)?$/

const parsed = /* @__PURE__ */ new Map<string, CallSource | undefined>()

/** The line that called `callee`, which must be this function's own caller. */
export function callerOf(callee: (...all: never) => unknown): CallSource | undefined {
  const holder: { stack?: unknown } = {}
  const limit = Error.stackTraceLimit
  let framesToSkip = 0
  if (typeof Error.captureStackTrace === 'function') {
    // The cost of a stack is in its frames, and one is enough. `Reflect.set` cannot throw on a frozen Error.
    if (limit !== undefined) Reflect.set(Error, 'stackTraceLimit', 1)
    Error.captureStackTrace(holder, callee)
    if (limit !== undefined) Reflect.set(Error, 'stackTraceLimit', limit)
  } else {
    holder.stack = new Error().stack
    framesToSkip = 2
  }
  const { stack } = holder
  if (typeof stack !== 'string') return undefined
  if (!parsed.has(stack)) {
    if (parsed.size >= MOST_REMEMBERED) parsed.clear()
    parsed.set(stack, parseFrame(stack, framesToSkip))
  }
  return parsed.get(stack)
}

/** Reads the stacks of V8, SpiderMonkey and JavaScriptCore. */
export function parseFrame(stack: string, index: number): CallSource | undefined {
  const frames = stack.split('\n').map((line) => FRAME.exec(line))
  const frame = frames.filter(Boolean)[index]
  return frame ? { file: frame[1].replace(/\?.*/, ''), line: +frame[2], column: +frame[3] } : undefined
}
