import { Cache } from '../model/cache'
import { entryOf } from '../model/collections'
import type { CallSource } from '../model/events'
import { framesOf } from '../model/stack'
import { located, type UnreadSource } from './call-source'

/** Turbopack names a chunk after its files, with `_` for each slash. */
const LIBRARY = /\/(?:node_modules[/_]|(?:__cpu|@frontcpu|@vite)\/)|^node:/
const MAX_REMEMBERED = 200
/** This many frames are enough to get past an HTTP client's own. */
const DEPTH = 24
const MAX_FRAMES = 6

interface AppFrames {
  sources: CallSource[]
  names: Set<string>
}

const known = /* @__PURE__ */ new Cache<string, AppFrames>(MAX_REMEMBERED)

/** The callers of a function that is running now, with the async functions that await them. */
export class CallStack implements UnreadSource {
  private readonly holder: { stack?: unknown } = {}

  /** `earlier` stands in if this one has no frame of the app's. */
  constructor(
    callee: (...all: never) => unknown,
    private readonly earlier?: CallStack,
    depth = DEPTH,
  ) {
    const limit = Error.stackTraceLimit
    if (limit !== undefined) Reflect.set(Error, 'stackTraceLimit', depth)
    // Without this there is no telling our own frames from the app's, and the stack stays unknown.
    Error.captureStackTrace?.(this.holder, callee)
    if (limit !== undefined) Reflect.set(Error, 'stackTraceLimit', limit)
  }

  /** The nearest line of the app's own: past axios, Vue and the like. */
  read(): CallSource | undefined {
    return this.parsed().sources[0]
  }

  frames(): CallSource[] {
    return this.parsed().sources
  }

  functionNames(): ReadonlySet<string> {
    return this.parsed().names
  }

  private parsed(): AppFrames {
    const { stack } = this.holder
    const text = typeof stack === 'string' ? stack : ''
    const frames = entryOf(known, text, () => appFramesOf(text))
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
