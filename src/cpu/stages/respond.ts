import type { EpochMilliseconds } from '../clock'
import { statusOf } from '../errors'
import type { ReasonClass } from '../events'
import type { Instruction } from '../instruction'
import { abandon, commit, stopWork } from './write-back'

// RES: turns the way the work settled into a result or a classed error. Only the first way counts.

export function respondWithResult(instruction: Instruction, result: unknown): void {
  if (!instruction.executing) return
  const settledAt = instruction.core.clock.now()
  instruction.stopTimer?.()
  instruction.result = result
  announce(instruction, settledAt)
  commit(instruction)
}

export function respondWithError(instruction: Instruction, error: unknown): void {
  if (!instruction.executing) return
  const fault = { error, reasonClass: classify(error) }
  stopWork(instruction, fault)
  announce(instruction, instruction.core.clock.now())
  abandon(instruction, fault)
}

function announce(instruction: Instruction, settledAt: EpochMilliseconds): void {
  const { core } = instruction
  const log = core.log()
  const executedFor = instruction.enter('RES', settledAt)
  const at = log ? core.clock.now() : settledAt
  const duration = instruction.enter('WB', at)
  instruction.status = 'responded'
  if (!log) return
  log.emit(instruction, 'instruction.responded', {}, { at, duration, pipelineStage: 'RES' })
  core.monitor.responded(log, instruction, executedFor)
}

function classify(error: unknown): ReasonClass {
  try {
    const status = statusOf(error)
    if (status) return status === 409 ? 'conflict' : status < 500 ? 'http-4xx' : 'http-5xx'
    const { name, code, message } = Object(error) as Record<string, unknown>
    if (name === 'TimeoutError' || code === 'ECONNABORTED' || code === 'ETIMEDOUT') return 'timeout'
    // A failed `fetch` is a TypeError that only its message tells from a mistake in the code.
    const fetchFailed =
      name === 'TypeError' && /^(failed to fetch|fetch failed|load failed|networkerror)/i.test(`${message}`)
    return name === 'NetworkError' || code === 'ERR_NETWORK' || fetchFailed ? 'network' : 'other'
  } catch {
    return 'other'
  }
}
