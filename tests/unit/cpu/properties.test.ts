import fc from 'fast-check'
import { expect, test } from 'vitest'
import { STRATEGIES } from '../../../src/model/events'
import { cancellableDelay, VirtualClock } from '../../../src'
import { testPipeline } from '../../support/pipeline'

const RESOURCES = ['x', 'y', 'z']
const time = (max) => fc.integer({ min: 0, max })
const sometimes = (arbitrary) =>
  fc.oneof({ weight: 3, arbitrary: fc.constant(undefined) }, { weight: 1, arbitrary })

const jobs = fc.array(
  fc.record({
    at: time(40),
    takes: time(30),
    strategy: fc.constantFrom(...STRATEGIES, 'out-of-order'),
    accesses: fc.uniqueArray(
      fc.record({ id: fc.constantFrom(...RESOURCES), mode: fc.constantFrom('read', 'write') }),
      {
        selector: ({ id }) => id,
      },
    ),
    priority: time(3),
    optimistic: fc.boolean(),
    validateTakes: sometimes(time(5)),
    commitTakes: sometimes(time(10)),
    timeout: sometimes(time(25)),
    cancelAfter: sometimes(time(40)),
    throwsIn: sometimes(fc.constantFrom('validate', 'apply', 'execute', 'execute', 'commit')),
  }),
  { minLength: 1, maxLength: 14, size: 'max' },
)

/** Each resource's state is the list of the jobs that have changed it. Snapshots hold whole lists. */
async function runWorkload(workload, slots) {
  const clock = new VirtualClock()
  const delay = (ms) => cancellableDelay(ms, undefined, clock)
  const emptyState = () => Object.fromEntries(RESOURCES.map((id) => [id, []]))
  const [visible, confirmed] = [emptyState(), emptyState()]
  const runs = workload.map(() => ({ validate: 0, execute: 0, commit: 0, settled: 0 }))
  let commitsUnderWay = 0

  const definitions = workload.map((job, index) => {
    const ids = job.accesses.map(({ id }) => id)
    const failIn = (step) => {
      if (job.throwsIn === step) throw new Error(step)
    }
    return {
      meta: {
        resourceIdentifier: () => job.accesses,
        schedulingStrategy: job.strategy,
        priority: job.priority,
        timeout: job.timeout,
      },
      validate() {
        runs[index].validate++
        failIn('validate')
        return job.validateTakes === undefined || delay(job.validateTakes).then(() => true)
      },
      optimistic: {
        enabled: job.optimistic,
        apply() {
          failIn('apply')
          const snapshot = Object.fromEntries(ids.map((id) => [id, visible[id]]))
          for (const id of ids) visible[id] = [...visible[id], `${index}?`]
          return snapshot
        },
        rollback: (snapshot) => Object.assign(visible, snapshot),
      },
      // It ignores its signal, so it also settles after a timeout or a cancellation.
      async execute() {
        runs[index].execute++
        await delay(job.takes)
        failIn('execute')
      },
      async commit() {
        runs[index].commit++
        commitsUnderWay++
        if (job.commitTakes !== undefined) await delay(job.commitTakes)
        commitsUnderWay--
        failIn('commit')
        for (const id of ids) visible[id] = confirmed[id] = [...confirmed[id], `${index}`]
      },
    }
  })
  const run = testPipeline({ ...definitions }, { clock, maxConcurrency: slots })
  workload.forEach(({ at, cancelAfter }, index) => {
    clock.after(at, () => run.send(`${index}`, {}, [`${index}`]).then(() => runs[index].settled++))
    if (cancelAfter !== undefined) clock.after(at + cancelAfter, () => run.pipeline.flush(`${index}`))
  })

  const mismatches = []
  while (clock.step()) {
    await new Promise(setImmediate)
    // The later updates are off screen while a commit is awaited.
    if (commitsUnderWay > 0) continue
    const ended = new Set(run.events.filter(isEnd).map(({ instructionType }) => instructionType))
    const pending = run
      .ofType('optimistic.applied')
      .map(({ instructionType }) => instructionType)
      .filter((job) => !ended.has(job))
    for (const id of RESOURCES) {
      const onTop = pending.filter((job) => workload[job].accesses.some((access) => access.id === id))
      const expected = [...confirmed[id], ...onTop.map((job) => `${job}?`)]
      if (`${visible[id]}` !== `${expected}`)
        mismatches.push({ at: clock.now(), id, visible: visible[id], expected })
    }
  }
  const positions = workload.map((_, index) => {
    const find = (test) =>
      run.events.findIndex((event) => event.instructionType === `${index}` && test(event))
    const of = (type) => find(({ eventType }) => eventType === type)
    return {
      created: of('instruction.created'),
      issued: of('instruction.issued'),
      applied: of('optimistic.applied'),
      committed: of('instruction.committed'),
      ended: find(isEnd),
    }
  })
  return { ...run, workload, slots, runs, mismatches, positions }
}

function isEnd({ eventType }) {
  return /^instruction\.(committed|failed|cancelled)$/.test(eventType)
}

function shared(a, b) {
  return a.accesses.flatMap((first) =>
    b.accesses.filter(({ id }) => id === first.id).map((second) => [first, second]),
  )
}

function mustWait(later, earlier) {
  const sharesReads = ({ strategy }, { mode }) => mode === 'read' && /read-write|out-of-order/.test(strategy)
  return (
    later.strategy !== 'out-of-order' &&
    shared(later, earlier).some(
      ([mine, theirs]) => !(sharesReads(later, mine) && sharesReads(earlier, theirs)),
    )
  )
}

function forAllWorkloads(name, check) {
  test(name, async () => {
    const property = fc.asyncProperty(jobs, fc.constantFrom(1, 2, 4, Infinity), async (workload, slots) => {
      check(await runWorkload(workload, slots))
    })
    await fc.assert(property, {
      seed: name.length,
      numRuns: Number(process.env.FRONTCPU_PROPERTY_RUNS ?? 200),
    })
  })
}

function* pairs({ workload, positions }) {
  for (const [a, first] of positions.entries()) {
    for (const [b, second] of positions.entries())
      if (a !== b)
        yield [
          { ...workload[a], ...first },
          { ...workload[b], ...second },
        ]
  }
}

forAllWorkloads('every instruction runs at most once, ends once and settles; nothing stays held', (run) => {
  expect(
    run.events
      .filter(isEnd)
      .map(({ instructionType }) => +instructionType)
      .sort((a, b) => a - b),
  ).toEqual([...run.workload.keys()])
  for (const { settled, ...calls } of run.runs) {
    expect(settled).toBe(1)
    expect(Math.max(...Object.values(calls))).toBeLessThanOrEqual(1)
  }
  const { schActiveSize, schPendingSize, totalCompleted, totalFailed, totalCancelled } =
    run.pipeline.getStatus()
  expect([schActiveSize, schPendingSize, totalCompleted + totalFailed + totalCancelled]).toEqual([
    0,
    0,
    run.workload.length,
  ])
  expect(run.ofType('scheduler.instruction_dequeued')).toHaveLength(
    run.ofType('scheduler.instruction_queued').length,
  )
})

forAllWorkloads('conflicting instructions run one at a time, in arrival order, within the slots', (run) => {
  for (const [earlier, later] of pairs(run)) {
    if (earlier.created < later.created && later.issued >= 0 && mustWait(later, earlier)) {
      expect(later.issued).toBeGreaterThan(earlier.ended)
    }
  }
  const issued = run.positions.filter(({ issued }) => issued >= 0)
  for (const { issued: now } of issued) {
    expect(issued.filter(({ issued, ended }) => issued <= now && now < ended).length).toBeLessThanOrEqual(
      run.slots,
    )
  }
})

forAllWorkloads('nobody waits needlessly: each wait names a blocker that it must wait for', (run) => {
  const jobOf = (id) =>
    run.workload[run.events.find(({ instructionId }) => instructionId === id).instructionType]
  for (const { instructionId, payload } of run.ofType('scheduler.conflict_detected')) {
    expect(payload.conflictingInstructions.length).toBeGreaterThan(0)
    for (const blocker of payload.conflictingInstructions)
      expect(mustWait(jobOf(instructionId), jobOf(blocker))).toBe(true)
  }
  const endTimes = run.events.filter(isEnd).map(({ timestamp }) => timestamp)
  for (const { timestamp, instructionType } of run.ofType('instruction.issued')) {
    expect([run.workload[instructionType].at, ...endTimes]).toContain(timestamp)
  }
})

forAllWorkloads(
  'the visible state is the confirmed state plus the pending updates, which commit in order',
  (run) => {
    expect(run.mismatches).toEqual([])
    for (const [first, second] of pairs(run)) {
      if (
        first.applied >= 0 &&
        first.applied < second.applied &&
        second.committed >= 0 &&
        shared(first, second).length > 0
      ) {
        expect(second.committed).toBeGreaterThan(first.ended)
      }
    }
  },
)

forAllWorkloads('the stages sum to the latency', (run) => {
  for (const index of run.workload.keys()) {
    const events = run.events.filter(({ instructionType }) => instructionType === `${index}`)
    const find = (type) => events.find(({ eventType }) => eventType === `instruction.${type}`)
    const responded = find('responded')
    // EX is the one stage whose end has no event of its own, unless it is the last.
    const execution = responded ? responded.timestamp - responded.duration - find('executing').timestamp : 0
    const { latency, timestamp } = events.find(isEnd)
    expect(events.reduce((sum, { duration = 0 }) => sum + duration, execution)).toBe(latency)
    expect(latency).toBe(timestamp - events[0].timestamp)
  }
})
