import { expect, test } from 'vitest'
import { MAX_OVERTAKES } from '../../../src/cpu/scheduler/ready-queue'
import { cancelInstruction, VirtualClock } from '../../../src'
import { eventTypes, simulate, testPipeline, timedWork } from '../../support/pipeline'

test('instructions on one resource run one after another, and others beside them', async () => {
  const run = await simulate(`
    A  serial x  at 0  takes 10
    B  serial x  at 1  takes 10
    C  serial y  at 2  takes 10`)
  expect(run.issuedAt).toEqual({ A: 0, B: 10, C: 2 })
})

test('A(x), B(x,y), C(y) runs A, B, C', async () => {
  const run = await simulate(`
    A  serial x    at 0  takes 10
    B  serial x,y  at 1  takes 10
    C  serial y    at 2  takes 10`)
  expect(run.issuedAt).toEqual({ A: 0, B: 10, C: 20 })
  expect(run.blockers).toEqual({ B: ['A'], C: ['B'] })
})

test('a writer is not overtaken by a later reader', async () => {
  const run = await simulate(`
    A  read  task:1  at 0  takes 10
    B  write task:1  at 1  takes 10
    C  read  task:1  at 2  takes 10`)
  expect(run.issuedAt).toEqual({ A: 0, B: 10, C: 20 })
})

test('readers share, and a writer waits for them all and names only them', async () => {
  const run = await simulate(`
    W  write x  at 0  takes 10
    A  read  x  at 1  takes 30
    B  read  x  at 2  takes 5
    C  write x  at 3  takes 10`)
  expect(run.issuedAt).toEqual({ W: 0, A: 10, B: 10, C: 40 })
  expect(run.blockers).toEqual({ A: ['W'], B: ['W'], C: ['A', 'B'] })
})

test('a reader joins the running readers when the writer ahead of it is cancelled', async () => {
  const run = await simulate(`
    A  read  x  at 0  takes 50
    B  write x  at 1  takes 10  cancelled 5
    C  read  x  at 2  takes 10`)
  expect(run.issuedAt).toEqual({ A: 0, C: 5 })
})

test('out-of-order waits for nobody, but a later serial instruction waits for it', async () => {
  const run = await simulate(`
    A  serial    x  at 0  takes 10
    B  unordered x  at 1  takes 30
    C  serial    x  at 2  takes 10`)
  expect(run.issuedAt).toEqual({ A: 0, B: 1, C: 31 })
})

test('latest cancels the older instructions, running or queued, and starts at once', async () => {
  const run = await simulate(`
    A  serial x  at 0  takes 10
    B  serial x  at 1  takes 10
    C  latest x  at 2  takes 10`)
  expect(run.endings).toEqual({ A: 'cancelled at 2', B: 'cancelled at 2', C: 'committed at 12' })
  expect(run.issuedAt).toEqual({ A: 0, C: 2 })
  const winner = run.ofType('instruction.committed')[0].instructionId
  expect(run.payloads('instruction.cancelled')).toMatchObject([
    { reasonClass: 'superseded', supersededBy: winner },
    { reasonClass: 'superseded', supersededBy: winner },
  ])
})

test('a free slot goes to the highest priority, then to the earliest', async () => {
  const run = await simulate(
    `A  serial -  at 0  takes 10
     B  serial -  at 1  takes 10  priority 1
     C  serial -  at 2  takes 10  priority 9
     D  serial -  at 3  takes 10  priority 9`,
    { maxConcurrency: 1 },
  )
  expect(run.issuedAt).toEqual({ A: 0, C: 10, D: 20, B: 30 })
})

test('priority does not reorder instructions that conflict', async () => {
  const run = await simulate(
    `A  serial -  at 0  takes 10
     B  serial x  at 1  takes 10  priority 0
     C  serial x  at 2  takes 10  priority 9`,
    { maxConcurrency: 1 },
  )
  expect(run.issuedAt).toEqual({ A: 0, B: 10, C: 20 })
})

test('a stream of urgent instructions does not starve a humble one', async () => {
  const urgent = Array.from({ length: 100 }, (_, n) => `U${n} serial - at ${n * 5} takes 10 priority 9`)
  const run = await simulate([...urgent, 'Humble serial - at 1 takes 10'].join('\n'), { maxConcurrency: 1 })
  expect(run.issuedAt.Humble).toBe(10 * (1 + MAX_OVERTAKES))
})

test('a wait for a resource and then for a slot is announced as two waits', async () => {
  const run = await simulate(
    `A  serial x  at 0  takes 10
     B  serial x  at 1  takes 10
     C  serial -  at 2  takes 5  priority 5`,
    { maxConcurrency: 1 },
  )
  const waits = run.ofType('scheduler.instruction_dequeued').filter((event) => event.instructionType === 'B')
  expect(waits.map(({ payload }) => payload)).toEqual([
    { waitingFor: 'resource', waitTime: 9 },
    { waitingFor: 'slot', waitTime: 5 },
  ])
})

test('the timeout counts from EX, not from the dispatch', async () => {
  const run = await simulate(`
    A  serial x  at 0  takes 100
    B  serial x  at 0  takes 10   timeout 20
    C  serial x  at 0  takes 100  timeout 20`)
  expect(run.endings).toEqual({ A: 'committed at 100', B: 'committed at 110', C: 'failed at 130' })
  expect(run.payloads('instruction.failed')).toMatchObject([{ reasonClass: 'timeout' }])
})

test("cancelling a lock's holder and its first waiter lets the third run, and empties every gauge", async () => {
  const clock = new VirtualClock()
  const definition = { meta: { resourceIdentifier: () => ['x'] }, execute: timedWork(clock) }
  const run = testPipeline({ holder: definition, waiter: definition, third: definition }, { clock })
  const results = ['holder', 'waiter', 'third'].map((type) => run.send(type, { takes: 10 }))
  const [[holder], [waiter]] = [run.pipeline.getSCHActiveInstructions(), run.pipeline.getSCHPendingQueue()]
  cancelInstruction(holder, 'Not wanted')
  cancelInstruction(waiter, 'Not wanted')
  await clock.advance()

  expect((await Promise.all(results)).map((result) => result?.name)).toEqual([
    'CancelledError',
    'CancelledError',
    undefined,
  ])
  expect(eventTypes(run.events, 'waiter')).not.toContain('instruction.executing')
  expect(run.pipeline.getStatus()).toEqual({
    schPendingSize: 0,
    schActiveSize: 0,
    totalCompleted: 1,
    totalFailed: 0,
    totalCancelled: 2,
  })
})

test('20,000 queued instructions that each throw at once do not overflow the stack', async () => {
  const clock = new VirtualClock()
  const meta = { resourceIdentifier: () => ['x'] }
  const error = new Error('No')
  const refuse = () => {
    throw error
  }
  const run = testPipeline(
    { hold: { meta, execute: timedWork(clock) }, refuse: { meta, execute: refuse } },
    { clock },
  )
  run.sink.enabled = false
  void run.send('hold', { takes: 1 })
  for (let count = 0; count < 20_000; count++) void run.send('refuse')
  await clock.advance()
  expect(run.pipeline.getStatus()).toMatchObject({ totalFailed: 20_000, schPendingSize: 0 })
})

test('a pattern sets the strategy of its resources, and the first match wins', async () => {
  const clock = new VirtualClock()
  const isa = { edit: { meta: { resourceIdentifier: ({ id }) => [id] }, execute: timedWork(clock) } }
  const strategies = [
    { pattern: 'search:slow', strategy: 'serial' },
    { pattern: 'search:*', strategy: 'latest' },
  ] as const
  const run = testPipeline(isa, { clock, strategies })
  for (const id of ['search:slow', 'search:box', '__proto__']) void run.send('edit', { id })
  await clock.advance()
  expect(run.payloads('instruction.created').map(({ locks }) => locks[0].strategy)).toEqual([
    'serial',
    'latest',
    'serial',
  ])
})
