import type { DispatchSite } from '../../capture/pipeline/observed'
import { checkDefinition } from '../check-definition'
import type { InstructionDefinition } from '../definition'
import type { Lock, Origin } from '../../model/events'
import { Instruction } from '../instruction'
import type { Machine } from '../machine'
import { matchStrategy, shared } from '../shared-settings'
import { abandon } from './write-back'

/** IF: gives the ids, and finds the definition and the locks. If that fails, the instruction has ended. */
export function fetchInstruction(
  core: Machine<Instruction>,
  type: string,
  payload: unknown,
  origin: Origin,
  tags: string[],
  callSite: DispatchSite | undefined,
): Instruction {
  const id = core.nextId()
  let correlationId = `c-${id}`
  let failure: { error: unknown } | undefined
  try {
    correlationId = shared.correlationIds?.generate() ?? correlationId
  } catch (error) {
    failure = { error }
  }
  const instruction = new Instruction(core, id, correlationId, String(type), payload, origin, tags)
  instruction.callSite = callSite
  try {
    if (core.scheduler.paused) {
      throw new Error(`Pipeline is not running: call start() before dispatching "${instruction.type}".`)
    }
    instruction.definition = findDefinition(core, instruction.type)
    instruction.locks = findLocks(instruction)
  } catch (error) {
    failure = { error }
  }
  core.observer()?.created(instruction)
  if (failure) abandon(instruction, { ...failure, reasonClass: 'other' })
  return instruction
}

function findDefinition(core: Machine<Instruction>, type: string): InstructionDefinition {
  const isa = core.config.isa ?? shared.isa
  if (!Object.hasOwn(isa, type)) {
    const known = Object.keys(isa)
    const remedy = core.config.isa ? "Add it to the pipeline's `isa`" : 'Define it with registerISA()'
    const others = `, or use one of: ${known.slice(0, 20).join(', ')}${known.length > 20 ? ', …' : ''}`
    throw new Error(`Unknown instruction type "${type}". ${remedy}${known.length > 0 ? others : ''}.`)
  }
  checkDefinition(type, isa[type])
  return isa[type]
}

function findLocks({ core, definition: { meta }, payload, type }: Instruction): Lock[] {
  if (!meta.resourceIdentifier) return []
  const accesses: unknown = meta.resourceIdentifier(payload)
  const misuse = (): Error =>
    new TypeError(
      `The resourceIdentifier of "${type}" must return an array of ids or of { id, mode } objects.`,
    )
  if (!Array.isArray(accesses)) throw misuse()
  const { strategies = shared.strategies, defaultStrategy = shared.defaultStrategy } = core.config
  const locks = new Map<string, Lock>()
  for (const access of accesses) {
    const name: unknown = access?.id ?? access
    if (typeof name !== 'string' && typeof name !== 'number') throw misuse()
    const id = String(name)
    const mode = access.mode === 'read' && locks.get(id)?.mode !== 'write' ? 'read' : 'write'
    locks.set(id, {
      id,
      mode,
      strategy: meta.schedulingStrategy || (matchStrategy(strategies, id) ?? defaultStrategy),
    })
  }
  return [...locks.values()]
}
