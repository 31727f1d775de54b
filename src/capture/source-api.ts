// frontcpu-devtools/source: all that a source needs to record what a library does.
import type { InstructionKind } from '../model/app-events'
import { messageOf } from '../model/errors'
import { appCallerOf } from './caller'
import type { Cause } from './causes/cause'
import { currentCause, runningCall, resuming, suspend, withCause } from './causes/context'
import { siteOf } from './causes/sites'
import { log } from './page-log'
import { parametersOf } from '../redaction/arguments'
import { describeFailure, isNamed, startInstruction, type WatchedInstruction } from './watched-instruction'
import { originNow, Place } from './writes/place'

/** One action, query or mutation of the app's. It ends once; later endings are ignored. */
export interface Work {
  /** Requests and writes made by `code` belong to this work. Under the plugin, so do those after an `await`. */
  run<Result>(code: () => Result): Result
  commit(result?: unknown): void
  /** An `AbortError` counts as a cancellation. */
  fail(error: unknown): void
  cancel(reason: string): void
  pause(reason: string): void
  resume(): void
  /** An attempt has failed, and there will be another. */
  retry(error: unknown): void
}

/** Something that holds one value at a time, such as a store's field or a cache's entry. */
export interface WatchedPlace {
  /** The app's own code has read it. The write that follows is taken to build on what it read. */
  read(): void
  /** `by: 'library'` for a write of the library's own, which has no line and builds on no read. */
  write(before: unknown, after: unknown, options?: { by?: 'app' | 'library' }): void
}

class RecordedWork implements Work {
  private retries = 0
  private isPaused = false

  constructor(
    private readonly cause: Cause,
    private readonly instruction: WatchedInstruction | undefined,
  ) {}

  run<Result>(code: () => Result): Result {
    const cause = currentCause()
    // Under the same root, the running chain knows more: which reply has woken it.
    return withCause(
      { ...(cause.root === this.cause.root ? cause : this.cause), instruction: this.instruction },
      code,
    )
  }

  commit(result?: unknown): void {
    this.ending()?.end('committed', { result })
  }

  fail(error: unknown): void {
    if (isNamed(error, 'AbortError')) this.cancel(messageOf(error))
    else this.ending()?.end('failed', describeFailure(error))
  }

  cancel(reason: string): void {
    this.unfinished()?.end('cancelled', { reason, reasonClass: 'cancelled' })
  }

  pause(reason: string): void {
    const instruction = this.unfinished()
    if (instruction && !this.isPaused) log()?.emit(instruction, 'instruction.paused', { reason })
    this.isPaused = true
  }

  resume(): void {
    const instruction = this.unfinished()
    if (instruction && this.isPaused) log()?.emit(instruction, 'instruction.resumed', {})
    this.isPaused = false
  }

  retry(error: unknown): void {
    const instruction = this.unfinished()
    if (instruction)
      log()?.emit(instruction, 'instruction.retried', { attempt: ++this.retries, error: messageOf(error) })
  }

  private unfinished(): WatchedInstruction | undefined {
    return this.instruction?.status === 'executing' ? this.instruction : undefined
  }

  private ending(): WatchedInstruction | undefined {
    const instruction = this.unfinished()
    instruction?.responded()
    return instruction
  }
}

/** Records the start of some work, under whatever caused the running code. With no recorder it does nothing. */
export function startWork({
  kind,
  type,
  payload,
  givenTo,
}: {
  kind: InstructionKind
  type: string
  payload?: unknown
  /** The app's function that takes `payload`. If its parameter has a secret's name, the payload is redacted. */
  givenTo?: unknown
}): Work {
  const cause = currentCause()
  // A library's callbacks go on running under work that has ended, and what they start is no part of it.
  const own = cause.instruction?.status === 'executing' ? cause : { ...cause, instruction: undefined }
  return new RecordedWork(
    cause,
    log() &&
      startInstruction(kind, type, payload, own, appCallerOf(startWork), () => parametersOf(givenTo, 1)),
  )
}

/** `source` names the library, and `name` the place as its author knows it. Keep one for as long as the place lasts. */
export function watchPlace(source: string, name: string): WatchedPlace {
  const place = new Place(source, name)
  return {
    read: () => place.noteRead(),
    write(before, after, { by = 'app' } = {}) {
      if (!log()) return
      const origin = originNow(by === 'app' ? siteOf(runningCall()) : undefined)
      const readFirst = by === 'app' && place.wasJustRead
      place.write(before, after, { ...origin, readFirst, basis: readFirst ? 'current' : undefined })
    },
  }
}

/** Makes a callback run under the present cause, for a queue of your own that somebody else drains. */
export function keepCause<Arguments extends unknown[], Result>(
  callback: (...all: Arguments) => Result,
): (...all: Arguments) => Result {
  return resuming(suspend(), callback)
}
