import { inspect } from 'node:util'
import * as frontCpu from 'front-cpu/debug'
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest'
import { summarise } from '../../../src/node/cli/summary-report'
import { groupBy } from '../../../src/model/collections'
import { stagesOf } from '../../../src/recording/row'
import { eventsIn, open, save } from '../../support/files'

// Exports of the unmodified package, against figures that are worked out here from its events alone.

// Its console reads settings as it loads.
vi.hoisted(() => vi.stubGlobal('localStorage', { getItem: () => null, setItem() {} }))

const sleep = (time) => new Promise((resolve) => setTimeout(resolve, time))
const AWKWARD = ['C:\\path\\new', 'it\'s "so"', '`${x}`\n<script>', '任务\u2028😀']

function definition(meta, more) {
  return {
    meta: { resourceIdentifier: ({ id }) => [`item:${id}`], ...meta },
    optimistic: { enabled: true, apply: ({ id }) => ({ id }), rollback() {} },
    async execute({ takes, fails, text }) {
      await sleep(takes)
      if (fails) throw new Error(`HTTP 500 ${text}`)
    },
    ...more,
  }
}

const ISA = {
  plain: definition(),
  // It never fails: front-cpu leaves that rejection unhandled after a flush during `validate`.
  validated: definition(
    {},
    { validate: () => sleep(20).then(() => true), execute: ({ takes }) => sleep(takes) },
  ),
  invalid: definition({}, { validate: async () => false }),
  badCommit: definition({}, { commit: () => Promise.reject(new Error('no store')) }),
  latest: definition({ schedulingStrategy: 'latest', resourceIdentifier: () => ['search'] }),
  slow: definition({ timeout: 20 }),
}

/** It stops while the last instructions are in flight. */
async function runApp(dispatches) {
  frontCpu.cpuLogger.clear()
  const types = Object.keys(ISA)
  const pipeline = new frontCpu.Pipeline()
  pipeline.start()
  for (let n = 0; n < dispatches; n++) {
    const payload = { id: n % 7, takes: 5 + ((n * 37) % 90), fails: n % 11 === 0, text: AWKWARD[n % 4] }
    pipeline.dispatch(types[n % types.length], payload, 'user', { tags: ['board'] }).catch(() => {})
    if (n % 25 === 24) pipeline.flush('board')
    await vi.advanceTimersByTimeAsync(n < dispatches - 3 ? 13 : 0)
  }
  frontCpu.cpuEventCollector.flush()
  // It hands a batch over through a dynamic import, and would otherwise lack whatever came since its last flush.
  await vi.dynamicImportSettled()
  const exported = (filter) => JSON.parse(JSON.stringify(frontCpu.cpuLogger.exportData(filter)))
  const exports = {
    whole: exported(),
    ofOneType: exported({ instructionType: 'validated' }),
    ofEndings: exported({ eventType: 'instruction.committed' }),
    ofNothing: exported({ instructionType: 'absent' }),
  }
  await vi.advanceTimersByTimeAsync(2000)
  pipeline.stop()
  return exports
}

function figuresOf({ events }) {
  const instructions = [...groupBy(events, ({ instructionId }) => instructionId).values()].map((own) => {
    const first = (pattern) => own.find(({ eventType }) => pattern.test(eventType))
    const [start, end] = [first(/created/), first(/committed|failed|cancelled/)]
    return {
      type: own[0].instructionType,
      outcome: end?.eventType.split('.')[1] ?? 'unfinished',
      partial: !start,
      rolledBack: !!first(/rolled_back/),
      latency: start && end ? end.timestamp - start.timestamp : undefined,
    }
  })
  const performance = (all) => {
    const counted = all.filter(({ latency, outcome }) => latency !== undefined && outcome !== 'cancelled')
    const times = counted.map(({ latency }) => latency).sort((a, b) => a - b)
    const count = times.length
    const rank = (percent) => times[Math.ceil((count * percent) / 100) - 1] ?? 0
    return {
      count,
      successRate: count && counted.filter(({ outcome }) => outcome === 'committed').length / count,
      avgLatency: expect.closeTo(count && times.reduce((a, b) => a + b) / count, 6),
      p50: rank(50),
      p95: rank(95),
      p99: rank(99),
    }
  }
  const count = (has) => instructions.filter((one) => !one.partial && has(one)).length
  const outcomes = ['committed', 'failed', 'cancelled', 'unfinished']
  const types = groupBy(instructions, ({ type }) => type)
  return {
    format: 'front-cpu',
    events: events.length,
    instructions: count(() => true),
    ...Object.fromEntries(outcomes.map((name) => [name, count(({ outcome }) => outcome === name)])),
    partial: instructions.filter(({ partial }) => partial).length,
    rolledBack: count(({ rolledBack }) => rolledBack),
    byType: Object.fromEntries([...types].map(([type, all]) => [type, performance(all)])),
  }
}

let short, long
beforeAll(async () => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'Date'] })
  const silent = () => {}
  vi.stubGlobal('console', new Proxy({}, { get: () => silent }))
  let correlations = 0
  frontCpu.setCorrelationIdGenerator({ generate: () => `correlation-${++correlations}` })
  frontCpu.registerISA(ISA)
  short = await runApp(120)
  long = await runApp(3200)
  vi.useRealTimers()
}, 120_000)
afterAll(() => void vi.unstubAllGlobals())

describe('a real front-cpu export', () => {
  test.each(['whole', 'ofOneType', 'ofEndings', 'ofNothing'])('gives its own figures: %s', async (name) => {
    expect(summarise(await open(JSON.stringify(short[name])))).toMatchObject(figuresOf(short[name]))
  })

  test('that is past its cap starts mid-instruction, and has stages that sum to each latency', async () => {
    const imported = await open(JSON.stringify(long.whole))
    const figures = summarise(imported)
    expect(figures).toMatchObject({ ...figuresOf(long.whole), warnings: [] })
    expect(Math.min(figures.partial, figures.unfinished, figures.cancelled)).toBeGreaterThan(0)
    const { rows } = imported.data
    expect(rows.some(({ endings }) => endings > 1)).toBe(true)
    const isAmiss = (row) => {
      const stages = Object.values(stagesOf(row) ?? {})
      if (stages.length === 0) return !row.partial && ['committed', 'failed'].includes(row.status)
      return stages.some((time) => time < 0) || stages.reduce((a, b) => a + b) !== row.end - row.start
    }
    expect(rows.filter(isAmiss)).toEqual([])
  })

  test('has the same events and figures once it is saved as ours', async () => {
    const first = await open(JSON.stringify(short.whole))
    const second = await open(await save(first.data, 'json'))
    expect(eventsIn(second.data)).toEqual(eventsIn(first.data))
    expect(summarise(second)).toEqual({ ...summarise(first), format: 'frontcpu-recording' })
  })

  const escaped = (quote) => (json) =>
    quote +
    json
      .replace(new RegExp(`[\\\\${quote}]`, 'g'), '\\$&')
      .replaceAll('\n', '\\n')
      .replaceAll('<script', '\\x3Cscript') +
    quote
  const COPIES = {
    'as it is': (json) => json,
    'in double quotes': JSON.stringify,
    'in single quotes': escaped("'"),
    'in backticks': escaped('`'),
    'in quotes with nothing escaped': (json) => `'${json}'`,
    'as Node shows it': (json) => inspect(json, { maxStringLength: null, breakLength: Infinity }),
  }
  test.each(Object.keys(COPIES).flatMap((name) => [0, 2].map((indent) => [name, indent])))(
    'is the same when copied %s, indented by %i',
    async (name, indent) => {
      const clean = await open(JSON.stringify(short.whole))
      const copied = await open(COPIES[name](JSON.stringify(short.whole, null, indent)))
      expect(copied.warnings).toEqual([])
      expect(eventsIn(copied.data)).toEqual(eventsIn(clean.data))
    },
  )
})
