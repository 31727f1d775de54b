import { Patches } from '../../capture/patches'
import { type Milliseconds, realClock } from '../../model/clock'
import { ownTimeout } from '../../model/own-timeout'
import { type Fetched, followBody, rethrow } from './fetched'

/** A stream that the app has not read from for this long counts as abandoned, as one is after `[DONE]`. */
const LEFT_AFTER: Milliseconds = 1000

const followed = /* @__PURE__ */ new WeakSet<ReadableStream>()

/** Lays our wrappers over one object's methods, where listing its keys does not show them. */
function overlay<Target extends object>(target: Target, ...keys: PropertyKey[]): Patches {
  for (const key of keys) {
    const value: unknown = Reflect.get(target, key)
    if (value) Object.defineProperty(target, key, { value, writable: true, configurable: true })
  }
  return new Patches()
}

/** The app keeps the real stream. What is piped or teed from it breaks when it does, and so is followed too. */
export function followStream(stream: ReadableStream, fetched: Fetched): void {
  if (followed.has(stream)) return
  followed.add(stream)
  fetched.gaveStream = true
  const { request } = fetched
  const iterable = stream as ReadableStream & Record<'values', () => AsyncIterator<unknown>>
  const iterators = 'values' in stream ? ['values', Symbol.asyncIterator] : []
  const patches = overlay(stream, 'getReader', 'pipeThrough', 'pipeTo', 'tee', 'cancel', ...iterators)
  const chunks = new ChunkFollower(fetched)
  const stopped = <Result>({ proceed }: { proceed: () => Result }): Result => {
    request.complete()
    return proceed()
  }

  patches.around(stream, 'cancel', stopped)
  patches.around(stream, 'getReader', ({ proceed }) => {
    const reader = proceed() as ReadableStreamDefaultReader
    const ofReader = overlay(reader, 'read', 'cancel')
    ofReader.around(reader, 'read', ({ proceed: read }) => chunks.follow(read()))
    ofReader.around(reader, 'cancel', stopped)
    return reader
  })
  for (const key of iterators as 'values'[]) {
    patches.around(iterable, key, ({ proceed }) => {
      const iterator = proceed() as Required<AsyncIterator<unknown>>
      const ofIterator = overlay(iterator, 'next', 'return')
      ofIterator.around(iterator, 'next', ({ proceed: next }) => chunks.follow(next()))
      ofIterator.around(iterator, 'return', stopped)
      return iterator
    })
  }
  patches.around(stream, 'pipeTo', ({ proceed }) => {
    request.startReading()
    return followBody(fetched, proceed(), false)
  })
  patches.around(stream, 'pipeThrough', ({ proceed }) => {
    const piped = proceed()
    followStream(piped, fetched)
    return piped
  })
  patches.around(stream, 'tee', ({ proceed }) => {
    const branches = proceed()
    for (const branch of branches) followStream(branch, fetched)
    return branches
  })
}

class ChunkFollower {
  private reads = 0
  private lastChunkAt = 0
  private willCheck = false

  constructor(private readonly fetched: Fetched) {}

  async follow<Chunk extends { done?: boolean }>(read: Promise<Chunk>): Promise<Chunk> {
    const { request } = this.fetched
    request.startReading()
    this.reads++
    let chunk: Chunk
    try {
      chunk = await read
    } catch (error) {
      rethrow(this.fetched, error)
    } finally {
      this.reads--
    }
    this.lastChunkAt = realClock.now()
    if (chunk.done) request.bodyRead(undefined)
    else this.checkLater()
    request.wake()
    return chunk
  }

  private checkLater(): void {
    if (this.willCheck || this.fetched.request.hasEnded) return
    this.willCheck = true
    const { lastChunkAt } = this
    ownTimeout(() => {
      this.willCheck = false
      if (this.reads > 0) return
      if (this.lastChunkAt === lastChunkAt) this.fetched.request.complete(lastChunkAt)
      else this.checkLater()
    }, LEFT_AFTER)
  }
}
