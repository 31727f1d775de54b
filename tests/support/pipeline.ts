import {
  cancellableDelay,
  type CPUEvent,
  type InstructionDefinition,
  type ISADefinition,
  Pipeline,
  type PipelineConfig,
  pipelineSink,
  SimulatedNetwork,
  VirtualClock,
} from '../../src/index'
import { memorySink } from './memory-sink'

/** A started pipeline on a virtual clock, with its events. */
export function testPipeline(
  isa: ISADefinition,
  config: Omit<PipelineConfig, 'sink'> & { server?; sink? } = {},
) {
  const clock = (config.clock as VirtualClock) ?? new VirtualClock()
  const sink = memorySink()
  const profile = { protocol: 'h2', roundTrip: 10, jitter: 0, kilobitsPerSecond: 1e6 } as const
  const transport = config.server && new SimulatedNetwork({ clock, profile, server: config.server })
  const pipeline = new Pipeline({
    isa,
    clock,
    transport,
    callSources: false,
    ...config,
    sink: pipelineSink(config.sink ?? sink),
  })
  pipeline.start()
  const ofType = (type: string) => sink.events.filter(({ eventType }) => eventType === type)
  return {
    pipeline,
    clock,
    sink,
    transport,
    events: sink.events,
    ofType,
    payloads: (type: string) => ofType(type).map(({ payload }) => payload),
    /** Dispatches, and resolves to the result or the error. */
    send: (type: string, payload: unknown = {}, tags?: string[]) =>
      pipeline.dispatch(type, payload, 'test', { tags }).catch((error) => error),
  }
}

/** An `execute` that takes `payload.takes` virtual milliseconds, and then fails if `payload.fails`. */
export function timedWork(clock: VirtualClock): InstructionDefinition['execute'] {
  return async ({ takes = 0, fails }, { signal }) => {
    await cancellableDelay(takes, signal, clock)
    if (fails) throw new Error('It failed')
  }
}

export function eventTypes(events: CPUEvent[], instructionType: string) {
  return events
    .filter((event) => event.instructionType === instructionType && event.eventType !== 'network.phase')
    .map(({ eventType }) => eventType)
}

const ACCESS = {
  serial: ['serial', 'write'],
  read: ['read-write', 'read'],
  write: ['read-write', 'write'],
  latest: ['latest', 'write'],
  unordered: ['out-of-order', 'write'],
}

/**
 * Runs a story, one instruction a line: its name, its access, its resources (`-` for none), then any of
 * `at`, `takes`, `priority`, `timeout` and `cancelled` with a number.
 */
export async function simulate(story: string, config: PipelineConfig = {}) {
  const clock = new VirtualClock()
  const isa: ISADefinition = {}
  const steps = story
    .trim()
    .split('\n')
    .map((line) => {
      const [name, access, resources, ...rest] = line.trim().split(/\s+/)
      const numbers = Object.fromEntries(
        rest.flatMap((word, index) => (index % 2 ? [] : [[word, +rest[index + 1]]])),
      )
      const [schedulingStrategy, mode] = ACCESS[access]
      const ids = resources === '-' ? [] : resources.split(',')
      isa[name] = {
        meta: { ...numbers, schedulingStrategy, resourceIdentifier: () => ids.map((id) => ({ id, mode })) },
        execute: timedWork(clock),
      }
      return { name, ...numbers }
    })
  const run = testPipeline(isa, { clock, ...config })
  for (const { name, at = 0, takes, cancelled } of steps) {
    clock.after(at, () => run.send(name, { takes }, [name]))
    if (cancelled === undefined) continue
    clock.after(cancelled, () => run.pipeline.flush(name))
  }
  await clock.advance()

  const byName = (events: CPUEvent[], value) =>
    Object.fromEntries(events.map((e) => [e.instructionType, value(e)]))
  const ends = run.events.filter(({ eventType }) =>
    /^instruction\.(committed|failed|cancelled)/.test(eventType),
  )
  const nameOf = (id: string) => run.events.find((event) => event.instructionId === id)?.instructionType
  return {
    ...run,
    issuedAt: byName(run.ofType('instruction.issued'), (event) => event.timestamp),
    endings: byName(ends, (event) => `${event.instructionStatus} at ${event.timestamp}`),
    blockers: byName(run.ofType('scheduler.conflict_detected'), ({ payload }) =>
      payload.conflictingInstructions.map(nameOf),
    ),
  }
}
