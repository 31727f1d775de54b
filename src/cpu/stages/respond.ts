import type { Instruction } from '../instruction'
import { abandon, commit, stopWork } from './write-back'

export function respondWithResult(instruction: Instruction, result: unknown): void {
  if (!instruction.executing) return
  instruction.enter('RES', instruction.core.clock.now())
  instruction.stopTimer?.()
  instruction.result = result
  enterWriteBack(instruction)
  commit(instruction)
}

export function respondWithError(instruction: Instruction, error: unknown): void {
  if (!instruction.executing) return
  const fault = { error }
  stopWork(instruction, fault)
  instruction.enter('RES', instruction.core.clock.now())
  enterWriteBack(instruction)
  abandon(instruction, fault)
}

function enterWriteBack(instruction: Instruction): void {
  const { core } = instruction
  instruction.enter('WB', core.clock.now())
  instruction.status = 'responded'
  core.observer()?.responded(instruction)
}
