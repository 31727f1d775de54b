import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import {
  completeQuery,
  exactly,
  FIELD_NAMES,
  parseQuery,
  printQuery,
} from '../../../src/logging/client/query-language'
import { instruction, recordingOf } from '../../support/recording'

const SYNTAX = [
  ...':,-*"\'\\<>=!/ \t\n：，“”‘－≥'.split(''),
  ' ',
  ' ',
  ':',
  'AND',
  'OR',
  'ms',
  '5',
  '1.5s',
  '5xx',
  'failed',
  'true',
  'x',
  '任务',
]
const queryLike = fc
  .array(fc.constantFrom(...SYNTAX, ...SYNTAX, ...FIELD_NAMES), { maxLength: 14 })
  .map((parts) => parts.join(''))
const awkwardText = fc
  .array(fc.constantFrom(...SYNTAX, 'type'), { minLength: 1, maxLength: 6 })
  .map((parts) => parts.join(''))

describe('spelling', () => {
  test.each([
    ['TYPE:task.update Status:FAILED', 'type:task.update status:failed'],
    ['duration > 100 ms', 'duration>100ms'],
    ['wait ≥ 1.5S', 'wait>=1.5s'],
    ['duration:>100', 'duration>100'],
    ['status：failed，cancelled　duration＞１００ｍｓ', 'status:failed,cancelled duration>100ms'],
    ['resource：task：＊', 'resource:task:*'],
    ['“timed out” type:‘a b’', '"timed out" type:"a b"'],
    ['status: failed, canceled AND –rolledback:yes', 'status:failed,cancelled -rolledback:true'],
    ['status!=failed', '-status:failed'],
    ['reason:"HTTP 5xx",409 stage:sch', 'reason:http-5xx,conflict stage:SCH'],
    ['Phase.TTFB>2s', 'phase.ttfb>2s'],
    ['https://example.test/a', '"https://example.test/a"'],
  ])('%s is %s', (typed, printed) => {
    const { terms, mistakes } = parseQuery(typed)
    expect(mistakes).toEqual([])
    expect(printQuery(terms)).toBe(printed)
  })

  test.each([
    ['type:a stauts:failed', { kind: 'unknown-field', text: 'stauts', start: 7, suggestion: 'status' }],
    ['ttfb>5', { kind: 'unknown-field', suggestion: 'phase.ttfb' }],
    [
      'status:failed,comitted',
      { kind: 'unknown-value', text: 'comitted', start: 14, suggestion: 'committed' },
    ],
    ['duration>fast', { kind: 'bad-duration', text: 'fast' }],
    ['duration>1,000', { kind: 'one-value-only' }],
    ['duration:1,000', { kind: 'one-value-only' }],
    ['type>a', { kind: 'bad-operator', text: '>' }],
    ['type: status:failed', { kind: 'missing-value', text: 'type:' }],
    ['after:yesterday', { kind: 'bad-time' }],
    ['a "b c', { kind: 'unclosed-quote', start: 2 }],
    ['a OR b', { kind: 'or-keyword', suggestion: 'a,b' }],
    [
      'x status:failed or status:cancelled || pending y',
      { start: 2, suggestion: 'status:failed,cancelled,pending' },
    ],
    ['status:failed or type:save', { kind: 'or-keyword', suggestion: undefined }],
    ...['NOT status:failed', 'not status:failed', '!status:failed', 'status:!failed'].map((typed) => [
      `${typed} not found`,
      { kind: 'not-keyword', text: typed, suggestion: '-status:failed' },
    ]),
    ['x'.repeat(20_001), { kind: 'too-long' }],
  ])('mistake %# is pointed at', (typed, mistake) => {
    expect(parseQuery(typed).mistakes).toMatchObject([mistake])
  })

  test('the API rejects a mistake with its place and the nearest word', () => {
    expect(() => recordingOf([]).queryInstructions('typ:a')).toThrow(
      'at character 1: "typ" is not a field. Did you mean "type"?',
    )
    expect(() => recordingOf([]).queryInstructions('', { sort: 'speed' })).toThrow('Cannot sort by "speed"')
  })
})

test('text → form → text keeps the query, and any text parses, completes and runs', () => {
  const recording = recordingOf(instruction('a', 'x', [0, 'created'], [5, 'failed']))
  fc.assert(
    fc.property(fc.oneof(queryLike, queryLike, fc.string({ unit: 'binary' })), fc.nat(30), (typed, caret) => {
      const printed = printQuery(parseQuery(typed).terms)
      const again = parseQuery(printed)
      expect(again.mistakes).toEqual([])
      expect(printQuery(again.terms)).toBe(printed)
      expect(again.terms.map(({ values, ...rest }) => rest)).toEqual(
        parseQuery(typed).terms.map(({ values, ...rest }) => rest),
      )
      expect(recording.queryInstructions(printed).total).toBeLessThanOrEqual(1)
      const { start, end } = completeQuery(typed, Math.min(caret, typed.length), {})
      expect(start).toBeLessThanOrEqual(end)
    }),
    { seed: 11, numRuns: 5000 },
  )
})

test('a link to a name finds that name alone, whatever it holds', () => {
  fc.assert(
    fc.property(fc.uniqueArray(awkwardText, { minLength: 2, maxLength: 4 }), (names) => {
      const recording = recordingOf(names.flatMap((name, id) => instruction(`i${id}`, name, [0, 'created'])))
      const { rows } = recording.queryInstructions(`${exactly('type', names[0])} status:pending`)
      expect(rows.map((row) => row.instructionType)).toEqual([names[0]])
    }),
    { seed: 12, numRuns: 1000 },
  )
})

test.each([
  ['type:a -dur|', 'type:a -duration>'],
  ['sta|:failed', 'status:failed'],
  ['status:failed,c| x', 'status:failed,committed x'],
  ['type:|', 'type:"GET /tasks"'],
  ['type:upd|', 'type:task.update'],
])('%s completes to %s', (marked, completed) => {
  const text = marked.replace('|', '')
  const { start, end, options } = completeQuery(text, marked.indexOf('|'), {
    type: ['GET /tasks', 'task.update'],
  })
  expect(text.slice(0, start) + options[0].insert + text.slice(end)).toBe(completed)
})
