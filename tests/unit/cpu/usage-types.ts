// Compiled, never run: types.test.ts fails on any error here, and on any expected error that is absent.
import type * as FrontCpu from 'front-cpu'
import {
  cancelInstruction,
  defineInstruction,
  type InstructionContext,
  type InstructionDefinition,
  InstructionStatus,
  type ISADefinition,
  Pipeline,
  type PipelineConfig,
  registerISA,
  setHttpClient,
} from '../../../src'

type Same<A, B> = (<T>() => T extends A ? 1 : 2) extends <T>() => T extends B ? 1 : 2 ? true : false
declare function exactly<Expected>(): <Actual>(
  value: Actual,
  ...proof: Same<Actual, Expected> extends true ? [] : [never]
) => void

interface Task {
  id: number
  title: string
}

const typed = new Pipeline({
  isa: {
    rename: defineInstruction<{ id: number; title: string }, Task>({
      meta: { resourceIdentifier: ({ id }) => [`task:${id.toFixed()}`] },
      request: { method: 'PUT', url: ({ id }) => `/tasks/${id}` },
      commit: (task) => exactly<Task>()(task),
    }),
    count: { meta: {}, execute: async ({ text }: { text: string }) => text.length },
    load: {
      meta: {},
      request: { method: 'GET', url: (payload: { id: number }) => `/tasks/${payload.id}` },
      commit: (task: Task) => task,
    },
    ping: defineInstruction({ meta: {}, execute: () => 'pong' }),
  },
})
exactly<Task>()(await typed.dispatch('rename', { id: 1, title: 'New' }))
exactly<number>()(await typed.dispatch('count', { text: 'abc' }, 'system', { tags: ['page'] }))
exactly<Task>()(await typed.dispatch('load', { id: 1 }, { tags: ['page'] }))
exactly<string>()(await typed.dispatch('ping', undefined))
// @ts-expect-error The type is not in the ISA.
void typed.dispatch('remove', { id: 1 })
// @ts-expect-error The title is missing.
void typed.dispatch('rename', { id: 1 })
// @ts-expect-error The id is a number.
void typed.dispatch('load', { id: '1' })

export const anyPipeline: Pipeline = typed

// What was written against the types of front-cpu.
declare const theirs: {
  isa: FrontCpu.ISADefinition
  client: FrontCpu.IHttpClient
  config: FrontCpu.PipelineConfig
}
registerISA(theirs.isa satisfies ISADefinition)
setHttpClient(theirs.client)
setHttpClient({ get: (url, config) => fetch(url, config).then((response) => response.json()) })
const complete: InstructionDefinition<{ id: string }, Task> = {
  meta: { description: 'Complete', category: 'task', priority: 5, resourceIdentifier: (p) => [p.id] },
  execute: async (p, context: InstructionContext) => ({ id: context.timestamp, title: p.id }),
  optimistic: { enabled: true, apply: (p) => ({ id: p.id }), rollback: (snapshot) => snapshot.id },
}
registerISA({
  complete,
  loose: {
    meta: { description: 'Loose', resourceIdentifier: (p) => [`task:${p.id}`] },
    request: { method: 'POST', url: (p) => `/tasks/${p.id}` },
    commit: async (result, payload, _context, snapshot) => [result.id, payload.id, snapshot.id],
  },
})
const untyped: Pipeline = new Pipeline(theirs.config satisfies PipelineConfig)
export const task: Task = await untyped.dispatch('loose', { id: 1 })
export const title: string = (await new Pipeline({ maxConcurrency: 2 }).dispatch('loose', { id: 1 })).title
for (const instruction of untyped.getSCHPendingQueue()) {
  if (instruction.status === InstructionStatus.PENDING) cancelInstruction(instruction, instruction.payload.id)
}
