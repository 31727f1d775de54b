// Most apps send every request through one function of their own, and a fault is never in that one.
import { framesOf, type StackFrame } from '../../model/stack'
import type { AppCall } from '../replay/switchboard'
import type { Stacks } from '../result'
import { typeOf } from '../tape/request'

/** How much of the served code around a call is searched for the request's path. */
const NEARBY = { before: 120, after: 200 }

const placeOf = (frame?: StackFrame): string => `${frame?.file}:${frame?.line}:${frame?.column}`

/**
 * A request's stacks without such a wrapper. It is known by a caller in another file that names the request's
 * path, or else by the requests of other types that `others` sent through it from other callers.
 */
export function withoutWrapper(
  call: AppCall,
  others: readonly AppCall[],
  textAt: (url: string) => string | undefined,
): Stacks {
  const frames = framesOf(call.stacks.sent)
  const words = new URL(call.sent.url).pathname
    .split('/')
    .filter((word) => /^[a-z][\w-]+$/i.test(word) && !/^(?:api|v\d)$/.test(word))
  const namesPath = ({ file, line, column }: StackFrame): boolean => {
    const code = textAt(file)
      ?.split('\n', line)
      .at(-1)
      ?.slice(Math.max(column - NEARBY.before, 0), column + NEARBY.after)
    return words.some((word) => new RegExp(`["'\`/]${word}["'\`/?]`).test(code ?? ''))
  }
  const otherStacks = others
    .filter(({ sent }) => typeOf(sent) !== typeOf(call.sent))
    .map(({ stacks }) => framesOf(stacks.sent))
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
  return { sent: strip(call.stacks.sent), awaited: strip(call.stacks.awaited) }
}
