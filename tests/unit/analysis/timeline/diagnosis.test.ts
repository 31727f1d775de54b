import { afterEach, describe, expect, test } from 'vitest'
import { answersOf } from '../../../../src/phrasing/answers'
import { toMarkdown } from '../../../../src/phrasing/markdown'
import { textOf } from '../../../../src/phrasing/sentence'
import { i18n } from '../../../../src/ui/i18n'
import { layersOf, sharesOf } from '../../../../src/analysis/instruction/activities'
import { relatedInstructions } from '../../../../src/analysis/instruction/blocking'
import { instructionDetail } from '../../../../src/analysis/instruction/instruction-detail'
import { highest } from '../../../../src/model/collections'
import { durationOf } from '../../../../src/recording/row'
import { dataOf, instruction } from '../../../support/recording'
import { DEMO_ORIGIN, runDemo } from '../../../support/run-demo'
import { phase, running, waiting } from '../../../support/timeline'

const diagnosisOf = (data, id) => instructionDetail(data, { id }).diagnosis
const answers = (data, id) =>
  Object.fromEntries(answersOf(diagnosisOf(data, id)).map(({ question, text }) => [question, textOf(text)]))

const queuedBehindSchedule = [
  ...running(
    'A',
    'schedule.update',
    'task:42',
    0,
    824,
    phase(1, 'SEND', 'START'),
    phase(2, 'SEND', 'END'),
    phase(820, 'TTFB', 'SINGLE'),
  ),
  ...waiting(
    'B',
    'task.update',
    'task:42',
    'A',
    10,
    824,
    867,
    phase(824, 'SEND', 'START'),
    phase(825, 'SEND', 'END'),
    phase(866, 'TTFB', 'SINGLE'),
  ),
  ...running('C', 'task.update', 'task:1', 900, 1000),
  ...running('D', 'task.update', 'task:2', 900, 1000),
]

afterEach(() => (i18n.global.locale.value = 'en'))

describe('why slow', () => {
  test('an instruction that queued for 814 of its 857 ms is blamed on the queue', () => {
    expect(answers(dataOf(queuedBehindSchedule), 'B')).toEqual({
      slow: 'Took 857 ms, 8.6× the median for task.update. That median is of only 3 runs. 814 ms (95%) was spent waiting for task:42, held by schedule.update, which was waiting for its first byte.',
      blocked:
        'The root of the chain is schedule.update, directly ahead of it. That one ran for 824 ms, mostly waiting for its first byte.',
    })
  })

  test('the same facts are worded in Chinese', () => {
    i18n.global.locale.value = 'zh-CN'
    expect(answers(dataOf(queuedBehindSchedule), 'B').slow).toBe(
      '耗时 857 ms，是 task.update 中位数的 8.6×。该中位数仅基于 3 次。其中 814 ms（95%）用于等待资源 task:42，占用者是 schedule.update，它当时正在等待首字节。',
    )
  })

  test('two waits that together outweigh the request keep the blame on the queue', () => {
    const events = instruction(
      'A',
      'task.update',
      [0, 'created'],
      [0, 'scheduler.instruction_queued', { waitingFor: 'resource' }],
      [29, 'scheduler.instruction_dequeued'],
      [29, 'scheduler.instruction_queued', { waitingFor: 'slot' }],
      [60, 'issued'],
      [60, 'executing'],
      phase(60, 'READ', 'START'),
      phase(100, 'READ', 'END'),
      [100, 'committed'],
    )
    expect(answers(dataOf(events), 'A').slow).toMatch(
      /^Took 100 ms in all\. 31 ms \(31%\) was spent waiting for a free slot\./,
    )
  })

  test('a wait that only a conflict event tells of is a wait', () => {
    const conflict = { conflictingInstructions: ['gone'], conflictingResources: ['cart'], waitTime: 80 }
    const events = instruction(
      'A',
      'buy',
      [0, 'created'],
      [0, 'scheduler.conflict_detected', conflict],
      [100, 'committed'],
    )
    expect(answers(dataOf(events), 'A')).toEqual({
      slow: 'Took 100 ms in all. 80 ms (80%) was spent waiting for cart.',
      blocked: 'It waited for 1 instruction that is not in this recording.',
    })
  })

  test('one of ordinary speed is not called slow', () => {
    expect(answers(dataOf(queuedBehindSchedule), 'C').slow).toMatch(
      /^It was not: it took 100 ms, near the median/,
    )
  })

  test('what was not recorded is said, not guessed', () => {
    const data = dataOf([
      ...instruction('bare', 'a', [0, 'created'], [50, 'committed']),
      ...instruction('late', 'b', [10, 'executing', { inferred: true }], [50, 'committed']),
    ])
    expect(answers(data, 'bare')).toEqual({
      slow: 'Took 50 ms in all.',
      blocked: expect.stringMatching(/^Unknown/),
    })
    expect(diagnosisOf(data, 'bare').caveats).toEqual(['no-stages'])
    expect(answers(data, 'late').slow).toBe('Took at least 40 ms.')
    expect(diagnosisOf(data, 'late').caveats).toEqual(['partial', 'inferred'])
  })
})

describe('in the demo’s scenarios', () => {
  test('the slowest of hot-resource waited for task:1, and schedule.rebuild is the root', async () => {
    const data = dataOf(await runDemo({ scenario: 'hot-resource', duration: 4000 }))
    const { slow, blocked } = answers(data, highest(data.rows, 1, durationOf)[0].id)
    expect(slow).toMatch(
      /was spent waiting for task:1, held up longest by schedule\.rebuild, which was waiting for its first byte/,
    )
    expect(blocked).toContain('The root of the chain is schedule.rebuild, 4 places ahead.')
  })

  test('a request on a dead connection is stuck before its first byte, and is later known to have been stale', async () => {
    const stuck = dataOf(await runDemo({ scenario: 'stale-connection', duration: 5000, finish: false }))
    const { id } = stuck.rows.find((row) => row.end === null)
    expect(answers(stuck, id).stuck).toMatch(
      /^For 3,\d+ ms it has been waiting for its first byte\. The request is /,
    )

    const over = dataOf(await runDemo({ scenario: 'stale-connection', duration: 5000 }))
    const behind = over.rows.find((row) => row.type === 'task.update' && row.start === DEMO_ORIGIN + 3500)
    expect(answers(over, behind.id).slow).toContain(
      'schedule.update, which was waiting for its first byte on a stale connection.',
    )
  })

  test('a rollback names the refusal and how long the wrong value was shown', async () => {
    const data = dataOf(await runDemo({ scenario: 'rollback-storm', duration: 4000 }))
    const { id } = data.rows.find((row) => row.rolledBackAt !== null && row.type === 'task.move')
    expect(answers(data, id).rollback).toMatch(
      /as a conflict\. .* was answered with 409\..* on screen for \d+ ms/,
    )
  })

  test.each(['steady', 'flaky-network', 'burst'])(
    'in %s every instruction’s time is accounted for exactly once',
    async (scenario) => {
      const data = dataOf(await runDemo({ scenario, duration: 4000 }))
      for (const row of data.rows) {
        const shares = sharesOf(layersOf(data, row, row.end), row)
        expect(shares.reduce((sum, { time }) => sum + time, 0)).toBeCloseTo(durationOf(row), 2)
        expect(shares.map(({ activity }) => activity.kind)).not.toContain('unknown')
      }
    },
  )
})

describe('blockers', () => {
  const queue = (length) =>
    Array.from({ length }, (_, at) =>
      at === 0
        ? running('i0', 'first', 'x', 0, 10)
        : waiting(`i${at}`, 'next', 'x', `i${at - 1}`, 0, at * 10, at * 10 + 10),
    ).flat()

  test('of a long chain both ends are kept', () => {
    const { blocking } = diagnosisOf(dataOf(queue(3000)), 'i2999')
    expect(blocking.chain.map(({ id }) => id)).toEqual([
      'i2999',
      'i2998',
      'i2997',
      'i2996',
      'i3',
      'i2',
      'i1',
      'i0',
    ])
    expect(blocking).toMatchObject({ skipped: 2992, root: { id: 'i0' } })
  })

  test('instructions that name each other do not loop', () => {
    const data = dataOf([...waiting('A', 'a', 'x', 'B', 0, 5, 9), ...waiting('B', 'b', 'x', 'A', 0, 5, 9)])
    expect(diagnosisOf(data, 'A').blocking.root.id).toBe('B')
  })

  test('an interrupted instruction waited for as long as its page lived', () => {
    const events = [
      ...instruction('A', 'a', [0, 'created'], [0, 'executing'], phase(5, 'DNS', 'START')),
      ...running('B', 'b', 'x', 100, 305),
      ...running('C', 'c', 'x', 9000, 9100),
    ]
    const data = dataOf(events, { marks: [{ kind: 'reload', time: 8000 }] })
    expect(answers(data, 'A').interrupted).toContain('it had been looking up the host name for 300 ms')
  })
})

describe('sharing', () => {
  test('takes the instruction, its blockers and its correlation trace', () => {
    const sibling = instruction('E', 'toast', [870, 'created', {}, { correlationId: 'correlation-B' }])
    expect(relatedInstructions(dataOf([...queuedBehindSchedule, ...sibling]), { id: 'B' })).toEqual([
      'B',
      'A',
      'E',
    ])
  })

  test('recorded text cannot become markup in the Markdown', () => {
    const events = instruction(
      'A',
      '<img src=x> `a`',
      [0, 'created'],
      [5, 'failed', { error: 'one\n\n# two {x} @:y' }],
    )
    const markdown = toMarkdown(instructionDetail(dataOf(events), { id: 'A' }))
    expect(markdown).toContain('## `` <img src=x> `a` ``\n')
    expect(markdown).toContain('The message was `one # two {x} @:y`.')
  })
})
