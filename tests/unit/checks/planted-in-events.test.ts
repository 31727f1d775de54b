import { expect, test } from 'vitest'
import { recordingOf } from '../../support/recording'
import { bare, dice, inTimeOrder, SEEDS } from './support'

const applied = (time) => [time, 'optimistic.applied', { snapshot: { quantity: 2 }, changes: {} }]
const failure = (time, error) => [
  [time, 'optimistic.rolled_back', { snapshot: { quantity: 2 }, reason: error, error }],
  [time, 'failed', { error }],
]
const sent = (time, method) => [time, 'network.request_sent', { method, url: '/orders', headers: {} }]

/** Each gives the instructions of one fault, the culprit first, or of its harmless twin. */
const PLANTS = {
  'stale-write': ({ between }, id, at, faulty) => [
    bare(`${id}-older`, id, at, [at + (faulty ? between(101, 300) : 30), 'committed']),
    bare(`${id}-newer`, id, at + between(0, 20), [at + between(40, 100), 'committed']),
  ],
  'clobbered-update': ({ between }, id, at, faulty) => [
    bare(`${id}-undone`, id, at, applied(at), ...failure(at + (faulty ? between(41, 200) : 10), 'HTTP 500')),
    bare(`${id}-later`, id, at + 20, applied(at + between(20, 40)), [at + between(50, 300), 'committed']),
  ],
  'late-success'({ between, whole }, id, at, faulty) {
    const late = at + between(1001, 3000)
    const proof = [
      [late, 'network.response_received', { status: faulty ? 200 : 500, latency: late - at }],
      [
        late,
        'interrupt.dispatched',
        { type: 'changed' },
        faulty ? {} : { instructionId: '', correlationId: 'other' },
      ],
      [
        late,
        'interrupt.dispatched',
        { type: 'changed' },
        { instructionId: '', ...(!faulty && { correlationId: '' }) },
      ],
    ][whole(0, 2)]
    return [
      bare(id, id, at, applied(at), sent(at, 'PUT'), ...failure(at + 1000, 'Timeout after 1000ms'), proof),
    ]
  },
  'duplicate-execution'({ whole }, id, at, faulty) {
    const again = [
      [at + 5, 'executing'],
      [at + 45, 'committed'],
      [at + 45, 'failed', { error: 'late' }],
    ][whole(0, 2)]
    return [bare(id, id, at, [at, 'executing'], [at + 40, 'committed'], ...(faulty ? [again] : []))]
  },
  'unsafe-retry'({ whole }, id, at, faulty) {
    const method = faulty ? 'POST' : 'PUT'
    const phase = (time, attempt, name, edge, more = {}) => [
      time,
      'network.phase',
      { requestId: id, attempt, phase: name, edge, spanId: 1, ...more },
    ]
    const tries = [
      [[at + 10, 'network.error', { phase: 'TTFB', error: 'reset' }], sent(at + 20, method)],
      [[at + 10, 'network.response_received', { status: 502 }], sent(at + 20, method)],
      [sent(at + 20, method)],
      [
        phase(at + 1, 1, 'SEND', 'START'),
        phase(at + 2, 1, 'SEND', 'END'),
        phase(at + 10, 1, 'FAILED', 'SINGLE', { failedPhase: 'TTFB' }),
        phase(at + 20, 2, 'SEND', 'START'),
        phase(at + 30, 2, 'COMPLETED', 'SINGLE'),
      ],
    ][whole(0, 3)]
    return [
      bare(
        id,
        id,
        at,
        sent(at, method),
        ...tries,
        [at + 30, 'network.response_received', { status: 200 }],
        [at + 31, 'committed'],
      ),
    ]
  },
  stuck({ chance }, id, at, faulty) {
    if (chance(0.5)) return [bare(id, id, at, [at, 'executing'], ...(faulty ? [] : [[at + 50, 'committed']]))]
    const edge = (time, phase, kind) => [
      time,
      'network.phase',
      { requestId: id, attempt: 1, phase, edge: kind, spanId: 1 },
    ]
    return [
      bare(id, id, at, edge(at, 'SEND', 'START'), ...(faulty ? [] : [edge(at + 9, 'COMPLETED', 'SINGLE')]), [
        at + 50,
        'committed',
      ]),
    ]
  },
  convoy({ between, whole, chance }, id, at, faulty) {
    const [slow, count, namesTheHolder, isDequeued] = [
      between(500, 3000),
      whole(3, 9),
      chance(0.5),
      chance(0.5),
    ]
    const release = at + (faulty ? slow : 20)
    const waiters = Array.from({ length: count }, (_, place) => {
      const [arrives, runs] = [at + 1 + place, release + 20 * place]
      const conflict = {
        conflictingInstructions: [namesTheHolder || place === 0 ? id : `${id}-${place - 1}`],
        conflictingResources: [id],
        waitTime: isDequeued ? 0 : runs - arrives,
      }
      const turn = isDequeued
        ? [
            [runs, 'scheduler.instruction_dequeued'],
            [runs, 'executing'],
          ]
        : []
      return bare(
        `${id}-${place}`,
        id,
        arrives,
        [arrives, 'scheduler.conflict_detected', conflict],
        ...turn,
        [runs + 20, 'committed'],
      )
    })
    return [bare(id, id, at, [release, 'committed']), ...waiters]
  },
}

function workload(kind, seed, faulty) {
  const roll = dice(seed)
  const usual = Array.from({ length: 30 }, (_, number) => {
    const at = 2000 * number
    const end = number % 8 === 0 ? failure(at + 60, 'HTTP 409') : [[at + roll.between(20, 80), 'committed']]
    return bare(`usual-${number}`, `task:${roll.whole(1, 4)}`, at, applied(at), sent(at, 'POST'), ...end)
  })
  const planted = Array.from({ length: roll.whole(1, 4) }, (_, number) =>
    PLANTS[kind](roll, `planted-${number}`, roll.between(0, 20_000), faulty),
  )
  return {
    findings: recordingOf(inTimeOrder([usual, planted].flat(3))).getFindings(),
    planted: planted.map((all) => [kind, ...all.map(([created]) => created.instructionId)]),
  }
}

test.each(Object.keys(PLANTS))('every %s in bare events is found, and nothing without it', (kind) => {
  for (const seed of SEEDS) {
    const { findings, planted } = workload(kind, seed, true)
    // A convoy's holder may be a stall besides.
    const isHolder = ({ kind, instructionIds: [id] }) =>
      kind === 'stall' && planted.some((one) => one[1] === id)
    const found = findings
      .filter((finding) => !isHolder(finding))
      .map((finding) => [finding.kind, ...finding.instructionIds])
    expect(found.sort(), `seed ${seed}`).toEqual(planted.sort())
    expect(workload(kind, seed, false).findings, `seed ${seed}`).toEqual([])
  }
})
