import { parseFrame } from '../../cpu/call-source'
import type { CallSource } from '../../cpu/events'

const LIBRARY = /\/node_modules\/|^node:|<anonymous>|^native$/

/** The callers of a function that is running now, with the async functions that await them. */
export class CallStack {
  private readonly lines: string[]

  constructor(callee: (...all: never) => unknown) {
    const holder: { stack?: unknown } = {}
    // Without this there is no telling our own frames from the app's, and the stack stays unknown.
    Error.captureStackTrace?.(holder, callee)
    this.lines = typeof holder.stack === 'string' ? holder.stack.split('\n') : []
  }

  /** The nearest line of the app's own: past axios, Vue and the like. */
  appLine(): CallSource | undefined {
    for (const line of this.lines) {
      const frame = parseFrame(line, 0)
      if (frame && !LIBRARY.test(frame.file)) return frame
    }
    return undefined
  }

  /** Whether a function of that name is among the app's frames. */
  includes(name: string): boolean {
    return this.lines.some((line) => {
      const [, callerName = '', place = ''] = /^\s*(?:at )?([^(@]*)[(@](.*)/.exec(line) ?? []
      return !LIBRARY.test(place) && callerName.split(/[\s.*[\]]/).includes(name)
    })
  }
}
