// Playwright names and places each call by the stack at the time. A wrapper would put our code there, and so into
// the test's errors, its report and its trace.
import type { BrowserContext, Page } from '@playwright/test'
import { type AnyMethod, type Call, type Method, replaceMethod } from '../../capture/patches'

type Frames = NodeJS.CallSite[]
type StackWriter = (error: Error, frames: Frames) => unknown

/** Those of the call that is being passed on, for a wrapper that lies under another. */
let callers: Frames | undefined

/** Replaces a method of Playwright's, which still sees the test as its caller. `around` must call `proceed`. */
export function aroundTestCall<Target extends Record<Key, Method>, Key extends keyof Target>(
  target: Target,
  key: Key,
  around: (call: Omit<Call<Target, Target[Key]>, 'callee'>) => ReturnType<Target[Key]>,
): void {
  replaceMethod(
    target,
    key,
    (original) =>
      function callee(...all) {
        const [self, args] = [this as Target, all as Parameters<Target[Key]>]
        const frames = callers ?? callersOf(callee)
        const proceed = (): unknown => passOn(original, self, args, frames)
        return around({ self, args, proceed: proceed as () => ReturnType<Target[Key]> })
      },
  )
}

/** Playwright would list each of our own calls as a step of the test, unless it is marked internal. */
export function unreported<Result>(
  owner: BrowserContext | Page,
  work: () => Promise<Result>,
): Promise<Result> {
  // An error that passed through Playwright would be given the name of this call.
  return new Promise((resolve, reject) =>
    Reflect.get(owner, '_wrapApiCall').call(owner, () => work().then(resolve, reject), { internal: true }),
  )
}

function callersOf(callee: AnyMethod): Frames {
  const { prepareStackTrace } = Error
  const holder = { stack: [] as Frames }
  Error.prepareStackTrace = (_, frames) => frames
  Error.captureStackTrace(holder, callee)
  const { stack } = holder
  Error.prepareStackTrace = prepareStackTrace
  return stack
}

function passOn(method: AnyMethod, self: unknown, args: unknown[], frames: Frames): unknown {
  const [write, outer] = [Error.prepareStackTrace as StackWriter | undefined, callers]
  // A test runner always has a writer, for its source maps. Elsewhere nobody reads these stacks.
  if (!write) return method.apply(self, args)
  callers = frames
  Error.prepareStackTrace = (error, now) => {
    const ours = now.findIndex((frame) => frame.getFunctionName() === passOn.name)
    return write(error, ours < 0 ? now : [...now.slice(0, ours), ...frames])
  }
  try {
    return method.apply(self, args)
  } finally {
    Error.prepareStackTrace = write
    callers = outer
  }
}
