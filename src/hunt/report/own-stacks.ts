// Most apps send every request through one function of their own, and a fault is never in that one.
import type { CallSource } from '../../model/call-source'
import { framesOf, type StackFrame } from '../../model/stack'
import type { AppLines } from '../lines/app-lines'
import type { AppCall, Stacks } from '../replay/switchboard'
import { typeOf } from '../tape/request'
import type { Tape } from '../tape/tape'

/** How much of the served code around a call is searched for the request's path. */
const NEARBY = { before: 120, after: 200 }

const placeOf = (frame?: CallSource): string => `${frame?.file}:${frame?.line}:${frame?.column}`

/** The line at which the app waited for a call, and then its callers. `all` are the journey's calls. */
export async function linesOfCall(
  call: AppCall,
  all: readonly AppCall[],
  appLines: AppLines,
  tape: Tape,
): Promise<CallSource[]> {
  const others = all.filter(({ sent }) => typeOf(sent) !== typeOf(call.sent))
  const own = withoutWrapper(call, others, tape)
  const lines = await appLines.ofRequest(own)
  // A helper that only awaits, as one that turns a rejection into a value, is in no stack of the sending.
  const [first, second] = await appLines.inStack(own.awaited)
  const awaiting = await Promise.all(others.map(({ stacks }) => appLines.inStack(stacks.awaited)))
  const isForked = (other: CallSource[]): boolean =>
    other.some(
      (line, depth) => placeOf(line) === placeOf(first) && placeOf(other[depth + 1]) !== placeOf(second),
    )
  if (second && second.file !== first.file && awaiting.some(isForked)) return lines.slice(1)
  if (lines.length > 0) return lines

  // A framework that sends from a queue, as Next.js does a server action, has chained a promise in the app's call.
  const fallbacks = await Promise.all([
    appLines.ofRequest(call.stacks),
    ...call.stacks.earlier.map((stack) => appLines.inStack(stack)),
  ])
  return fallbacks.find(({ length }) => length > 0) ?? []
}

/**
 * A request's stacks without such a wrapper. It is known by a caller in another file that names the request's
 * path, or else by the requests of other types that were sent through it from other callers.
 */
function withoutWrapper(call: AppCall, others: readonly AppCall[], tape: Tape): Stacks {
  const frames = framesOf(call.stacks.sent)
  const words = new URL(call.sent.url).pathname
    .split('/')
    .filter((word) => /^[a-z][\w-]+$/i.test(word) && !/^(?:api|v\d)$/.test(word))
  const namesPath = ({ file, line, column }: StackFrame): boolean => {
    const code = tape
      .textAt(file)
      ?.split('\n', line)
      .at(-1)
      ?.slice(Math.max(column - NEARBY.before, 0), column + NEARBY.after)
    return words.some((word) => new RegExp(`["'\`/]${word}["'\`/?]`).test(code ?? ''))
  }
  const otherStacks = others.map(({ stacks }) => framesOf(stacks.sent))
  const isFork = (depth: number): boolean =>
    otherStacks.some(
      (other) =>
        placeOf(other[depth - 1]) === placeOf(frames[depth - 1]) &&
        other[depth] &&
        placeOf(other[depth]) !== placeOf(frames[depth]),
    )
  const named = frames.findIndex(namesPath)
  const own =
    named >= 0
      ? named
      : frames.findIndex(
          (frame, depth) => depth > 0 && frame.file !== frames[depth - 1].file && isFork(depth),
        )
  const wrappers = frames.slice(0, Math.max(own, 0))
  const isWrapper = ({ file, name, line }: StackFrame): boolean =>
    wrappers.some(
      (one) =>
        one.file === file && (file !== frames[own].file || (name ? one.name === name : one.line === line)),
    )
  const strip = (stack: string): string =>
    framesOf(stack)
      .filter((frame) => !isWrapper(frame))
      .map(({ raw }) => raw)
      .join('\n')
  return { ...call.stacks, sent: strip(call.stacks.sent), awaited: strip(call.stacks.awaited) }
}
