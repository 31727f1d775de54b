import type { CallSource } from '../model/events'
import { framesOf } from '../model/stack'
import { located, type UnreadSource } from './call-source'

/** Turbopack names a chunk after its files, with `_` for each slash. */
const LIBRARY = /\/(?:node_modules[/_]|(?:__cpu|@frontcpu|@vite)\/)|^node:/
const MAX_REMEMBERED = 200
/** Deep enough to get past an HTTP client's own frames. */
const DEPTH = 24
const MAX_FRAMES = 6

interface AppFrames {
  sources: CallSource[]
  names: Set<string>
}

const known = /* @__PURE__ */ new Map<string, AppFrames>()

/** The callers of a function that is running now, with the async functions that await them. */
export class CallStack implements UnreadSource {
  private readonly holder: { stack?: unknown } = {}

  /** `earlier` stands in if this one has no frame of the app's. */
  constructor(
    callee: (...all: never) => unknown,
    private readonly earlier?: CallStack,
  ) {
    const limit = Error.stackTraceLimit
    if (limit < DEPTH) Reflect.set(Error, 'stackTraceLimit', DEPTH)
    // Without this there is no telling our own frames from the app's, and the stack stays unknown.
    Error.captureStackTrace?.(this.holder, callee)
    if (limit < DEPTH) Reflect.set(Error, 'stackTraceLimit', limit)
  }

  /** The nearest line of the app's own: past axios, Vue and the like. */
  read(): CallSource | undefined {
    return this.parsed().sources[0]
  }

  frames(): CallSource[] {
    return this.parsed().sources
  }

  /** Of the app's own frames. */
  functionNames(): ReadonlySet<string> {
    return this.parsed().names
  }

  private parsed(): AppFrames {
    const { stack } = this.holder
    const text = typeof stack === 'string' ? stack : ''
    let frames = known.get(text)
    if (!frames) {
      if (known.size >= MAX_REMEMBERED) known.clear()
      known.set(text, (frames = appFramesOf(text)))
    }
    return frames.sources.length > 0 ? frames : (this.earlier?.parsed() ?? frames)
  }
}

function appFramesOf(stack: string): AppFrames {
  const frames = framesOf(stack).filter(({ file }) => !LIBRARY.test(file))
  return {
    sources: frames.slice(0, MAX_FRAMES).map(located),
    names: new Set(frames.flatMap((frame) => frame.name?.split(/[\s.*[\]/<]/) ?? [])),
  }
}
