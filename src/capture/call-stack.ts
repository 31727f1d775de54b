import { parseFrame, type UnreadSource } from './call-source'
import type { CallSource } from '../model/events'

const LIBRARY = /\/node_modules\/|^node:|<anonymous>|^native$/
const MOST_REMEMBERED = 200

const appLines = /* @__PURE__ */ new Map<string, CallSource | undefined>()

/** The callers of a function that is running now, with the async functions that await them. */
export class CallStack implements UnreadSource {
  private readonly holder: { stack?: unknown } = {}

  constructor(callee: (...all: never) => unknown) {
    // Without this there is no telling our own frames from the app's, and the stack stays unknown.
    Error.captureStackTrace?.(this.holder, callee)
  }

  /** The nearest line of the app's own: past axios, Vue and the like. */
  read(): CallSource | undefined {
    const { text } = this
    if (!appLines.has(text)) {
      if (appLines.size >= MOST_REMEMBERED) appLines.clear()
      appLines.set(text, appLineOf(text))
    }
    return appLines.get(text)
  }

  frames(): CallSource[] {
    return this.text.split('\n').flatMap((line) => appLineOf(line) ?? [])
  }

  /** Whether a function of that name is among the app's frames. */
  includes(name: string): boolean {
    return this.text.split('\n').some((line) => {
      const [, callerName = '', place = ''] = /^\s*(?:at )?([^(@]*)[(@](.*)/.exec(line) ?? []
      return !LIBRARY.test(place) && callerName.split(/[\s.*[\]]/).includes(name)
    })
  }

  private get text(): string {
    const { stack } = this.holder
    return typeof stack === 'string' ? stack : ''
  }
}

function appLineOf(stack: string): CallSource | undefined {
  for (const line of stack.split('\n')) {
    const frame = parseFrame(line, 0)
    if (frame && !LIBRARY.test(frame.file)) return frame
  }
  return undefined
}
