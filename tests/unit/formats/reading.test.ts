import { gzipSync } from 'node:zlib'
import { zipSync } from 'fflate'
import { describe, expect, test } from 'vitest'
import { startJob } from '../../../src/model/job'
import { durationOf, stagesOf } from '../../../src/recording/row'
import { eventsIn, harEntry, open, T0 } from '../../support/files'
import { instruction } from '../../support/recording'

const TEXT = `it's "任务" \\ \`🚀\`\nnext line`
const events = [
  ...instruction(
    'A',
    'save',
    [T0, 'created', { payload: TEXT }],
    [
      T0 + 40.5,
      'committed',
      { timestamps: { IF: T0, SCH: T0 + 10, EX: T0 + 10, RES: T0 + 39, WB: T0 + 39 } },
    ],
  ),
  ...instruction('B', 'load', [T0 + 1, 'created'], [T0 + 70, 'failed', { error: 'HTTP 500' }]),
].map((event, index) => ({ eventId: `e${index}`, ...event }))
const lines = (records) => records.map((record) => JSON.stringify(record))
const entries = [harEntry({ headers: [{ name: 'X-Note', value: TEXT }] }), harEntry({ at: 5, status: 500 })]

const FILES = {
  'frontcpu-recording': JSON.stringify({ format: 'frontcpu-recording', version: 1, events }),
  'front-cpu': JSON.stringify({ events, stats: { eventCounts: {} }, exportTime: T0 }, null, 2),
  'events as an array': JSON.stringify(events),
  'events as lines': lines(events).join('\n'),
  'events as jq prints them': events.map((event) => JSON.stringify(event, null, 2)).join('\n'),
  'events as lines of batches': lines([events.slice(0, 2), events.slice(2)]).join('\n'),
  har: JSON.stringify({ log: { pages: [{ id: 'entries' }], entries, comment: '' } }, null, 1),
  'har without its outer object': JSON.stringify({ version: '1.2', entries }),
}

const utf16 = (text) => Buffer.from(text, 'utf16le')
const escaped = (quote) => (text) =>
  quote + text.replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`).replaceAll('\n', '\\n') + quote
const SAVINGS = {
  gzipped: (text) => gzipSync(text),
  'with a BOM': (text) => `\uFEFF${text}`,
  'as UTF-16': (text) => utf16(`\uFEFF${text}`),
  'as big-endian UTF-16': (text) => utf16(`\uFEFF${text}`).swap16(),
  'as UTF-16, gzipped': (text) => gzipSync(utf16(`\uFEFF${text}`)),
  'with CRLF and blank lines': (text) => `\r\n${text.replaceAll('\n', '\r\n\r\n')}\r\n`,
  'with CR alone': (text) => text.replaceAll('\n', '\r'),
  'as a JSON string': (text) => JSON.stringify(text),
  "in Chrome's single quotes": escaped("'"),
  "in Chrome's backticks": escaped('`'),
  "as Safari's console shows it": (text) => `${JSON.stringify(text)} = $1\n`,
  'in quotes, with nothing escaped': (text) => `"${text}"`,
}

describe.each(Object.entries(FILES))('%s', (name, text) => {
  test.each(Object.entries(SAVINGS))('opens %s', async (_, saved) => {
    const { format, data, warnings } = await open(saved(text))
    expect({ format, warnings }).toEqual({ format: name.split(' ')[0], warnings: [] })
    expect(eventsIn(data)).toEqual(eventsIn((await open(text)).data))
    expect(data.rows.map(({ status }) => status)).toEqual(['committed', 'failed'])
  })
})

test.each(Object.entries(SAVINGS))('a file of many pieces opens %s', async (_, saved) => {
  const payload = TEXT.repeat(300)
  const many = Array.from({ length: 150 }, (_, n) => ({ eventType: 'note', timestamp: T0 + n, payload }))
  const { data, warnings } = await open(saved(lines(many).join('\n')))
  expect(warnings).toEqual([])
  expect(eventsIn(data).filter((event) => event.payload === payload)).toHaveLength(150)
})

describe('times', () => {
  const iso = (time) => new Date(time).toISOString().replace('Z', `${String(time % 1).slice(2)}Z`)
  const respelled = (spell) =>
    open(JSON.stringify(events, (_, value) => (typeof value === 'number' ? spell(value) : value)))

  test.each([
    ['ISO', iso, []],
    ['with an offset', (time) => iso(time + 8 * 3_600_000).replace('Z', '+08:00'), []],
    ['on a 12-hour clock', (time) => iso(time).replace('T09', 'T9').replace('Z', '\u202Fam+00:00'), []],
    ['as numeric strings', String, []],
    ['with separators', (time) => time.toLocaleString('en-US'), []],
    ['with a decimal comma', (time) => String(time).replace('.', ','), []],
    [
      'with no zone',
      (time) => iso(time).replace('T', ' ').replace('Z', ''),
      [expect.stringContaining('read as UTC')],
    ],
    ['in seconds', (time) => time / 1000, [expect.stringContaining('like seconds')]],
    ['in nanoseconds', (time) => `${time * 1000}000`, [expect.stringContaining('like nanoseconds')]],
  ])('are read %s, stage times too', async (_, spell, expected) => {
    const { data, warnings } = await respelled(spell)
    expect(warnings).toEqual(expected)
    expect(data.rows.map((row) => [row.start, durationOf(row)])).toEqual([
      [T0, 40.5],
      [T0 + 1, 69],
    ])
    expect(stagesOf(data.rows[0])).toEqual({ IF: 0, SCH: 10, EX: 29, RES: 0, WB: 1.5 })
  })

  test('are not guessed at when day and month could be either way round', async () => {
    await expect(respelled(() => '01/02/2026 10:00')).rejects.toThrow('"01/02/2026 10:00", is neither')
  })
})

describe('damage costs only itself', () => {
  const ids = (data) => eventsIn(data).map(({ eventId }) => eventId)
  const third = JSON.stringify(events[2])
  const BREAKS = [
    third.slice(0, 30),
    third.slice(0, -1),
    third.slice(0, third.indexOf(':') + 1),
    third.replace('"eventType"', '"eventType'),
    '{oops}',
    'Uncaught TypeError: x is not a function',
    '404 Not Found',
    'null',
    '{"eventId":"e2"}',
    '{"eventType":"note","timestamp":"soon"}',
  ]

  test.each([...BREAKS, '{"eventId":"e2","tags":["a",'])('a third line of %s', async (broken) => {
    for (const lineEnd of ['\n', '\r\n', '\r']) {
      const { data, warnings } = await open(lines(events).with(2, broken).join(lineEnd))
      expect(ids(data)).toEqual(['e0', 'e1', 'e3'])
      expect(warnings).toEqual([expect.stringMatching(/^Skipped line 3: /)])
    }
  })

  test.each(BREAKS)('a third element of %s', async (broken) => {
    const { data, warnings } = await open(
      `{"events":[${lines(events).with(2, broken).join(',')}],"exportTime":1}`,
    )
    expect(ids(data)).toEqual(['e0', 'e1', 'e3'])
    expect(warnings[0]).toMatch(/^Skipped event 3 \(line 1\): /)
  })

  test('a first line that begins mid-event, as `tail -c` leaves it', async () => {
    const { data, warnings } = await open(FILES['events as lines'].slice(25))
    expect(ids(data)).toEqual(['e1', 'e2', 'e3'])
    expect(warnings).toEqual([expect.stringContaining('line 1')])
  })

  test.each(['frontcpu-recording', 'front-cpu', 'events as an array'])(
    'an end of %s cut off anywhere',
    async (name) => {
      const text = FILES[name]
      for (let end = text.indexOf('"e3"'); end < text.length; end += 3) {
        const { data, warnings } = await open(text.slice(0, end))
        expect(ids(data).slice(0, 3)).toEqual(['e0', 'e1', 'e2'])
        expect(warnings, text.slice(end - 20, end)).toEqual([expect.stringMatching(/cut off at .*line \d/)])
      }
    },
  )

  test('a cut-off gzip, or one with junk after it', async () => {
    const whole = gzipSync(
      lines(Array.from({ length: 3000 }, (_, n) => ({ ...events[0], eventId: `${n ** 3}` }))).join('\n'),
    )
    const { data, warnings } = await open(whole.subarray(0, whole.length * 0.9))
    expect(data.table.length).toBeGreaterThan(2500)
    expect(warnings.at(-1)).toContain('gzip data is cut off')
    expect((await open(Buffer.concat([whole, Buffer.from('\n')]))).data.table.length).toBe(3000)
  })

  test('thousands of bad lines give a short list', async () => {
    const { warnings } = await open(`${lines(events)[0]}\n${'junk\n'.repeat(5000)}`)
    expect(warnings).toHaveLength(21)
    expect(warnings.at(-1)).toBe('Skipped 4980 more.')
  })

  test("Python's NaN, a trailing comma and a raw tab cost nothing, and are mentioned", async () => {
    const { data, warnings } = await open(
      `{"eventType":"note","timestamp":1,"payload":[NaN,"NaN,]\t",\u00A0-Infinity,],}`,
    )
    expect(data.event(0).payload).toEqual([null, 'NaN,]\t', null])
    expect(warnings).toEqual([expect.stringContaining('line 1 is not strict JSON')])
  })

  test('bytes that are not UTF-8 are mentioned', async () => {
    const { warnings } = await open(Buffer.from('{"eventType":"café","timestamp":1}', 'latin1'))
    expect(warnings).toEqual([expect.stringContaining('not UTF-8')])
  })
})

test.each([
  ['', 'is empty'],
  [' \r\n', 'is empty'],
  ['null', 'holds only "null"'],
  ['undefined\n', 'holds only "undefined"'],
  ['42', 'a single JSON value'],
  ['[]', 'an empty list'],
  ['{}', 'an empty object'],
  ['[object Object]', 'save JSON.stringify'],
  ['id,type,duration\r\n1,save,20\r\n', 'looks like a CSV'],
  ['"id";"type"\n"1";"save"', 'looks like a CSV'],
  ['{"name":"app","version":"1.0.0"}', 'unrelated JSON, with the keys "name", "version"'],
  ['[1,2,3]', 'it is 1, not an event'],
  ['{"events":[{"title":"Party"}]}', 'it has no eventType'],
  ['{"events":[{"eventId":"e1","eventT', 'cut off'],
  ['{"log":{"version":"1.2"}}', 'looks like a HAR, but'],
  ['{"traceEvents":[]}', 'a Chrome trace'],
  ['{"resourceLogs":[]}', 'OTLP logs or metrics'],
  ['{"resourceSpans":[{"scopeSpans":[{"spans":[{}]}]}]}', 'it has no spanId'],
  ['{"data":[{"traceID":"1","spans":[]}]}', "Jaeger's own JSON"],
  [utf16('{"events":[]}'), 'UTF-16 with no byte order mark'],
  [utf16('[{"eventType":"a"}]').swap16(), 'UTF-16 with no byte order mark'],
  ['{"version":8,"type":"context-options","origin":"library"}', 'frontcpu-devtools/playwright'],
  [zipSync({ 'a.png': new Uint8Array(9), '0-trace.trace': new Uint8Array(9) }), 'is a Playwright trace'],
  ['<!DOCTYPE html><title>Sign in</title>', 'a web page'],
  ['Dear diary', 'plain text'],
  ['PK\x03\x04\x14\0', 'a ZIP archive'],
  [Buffer.from([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10]), 'binary data'],
  [Buffer.from([0x1f, 0x8b, 8, 0, 1, 2]), 'gzip data that is cut off'],
])('%j is refused with what it looks like and what is accepted', async (content, looks) => {
  const refusal = open(content)
  await expect(refusal).rejects.toThrow(looks)
  await expect(refusal).rejects.toThrow(/Accepted: .*HAR/)
})

test('an import reports its progress, and can be cancelled', async () => {
  const file = `${JSON.stringify({ ...events[0], payload: 'x'.repeat(10_000) })}\n`.repeat(300)
  const fractions = []
  await open(file, { job: { pause: async (fraction) => void fractions.push(fraction) } })
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b))
  expect([fractions[0] < 0.5, fractions.at(-1)]).toEqual([true, 1])
  const job = startJob({ signal: AbortSignal.abort(new Error('Cancelled')) })
  await expect(open(gzipSync(file), { job })).rejects.toThrow('Cancelled')
})
