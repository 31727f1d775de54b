import fc from 'fast-check'
import { computed, effect, reactive, ref } from 'vue'
import { describe, expect, test } from 'vitest'
import { recordingOf } from '../../support/recording'

const event = (payload, fields = {}) => ({ eventType: 'custom', timestamp: 1, payload, ...fields })
const stored = (payload, options = {}) => recordingOf([event(payload)], options).query()[0].payload

describe('copying', () => {
  test('any JSON value comes back as it went in', () => {
    const anything = fc.jsonValue({ stringUnit: 'binary', maxDepth: 4 })
    fc.assert(
      fc.property(fc.array(anything, { maxLength: 80, size: 'max' }), (payloads) => {
        const recording = recordingOf([])
        for (const payload of payloads) recording.ingestBatch([event(payload)])
        expect(recording.query().map(({ payload }) => payload)).toEqual(payloads)
      }),
      { seed: 3, numRuns: 30 },
    )
  })

  test('BigInt, Map, Set, Date, Error, undefined and odd numbers survive', () => {
    const payload = {
      big: -10n,
      map: new Map([[{ id: 1 }, new Set([1, 'a'])]]),
      date: new Date(86_400_000),
      error: Object.assign(new TypeError('no', { cause: 'why' }), { code: 7 }),
      missing: undefined,
      numbers: [NaN, -0, Infinity, 2 ** 31, -1, 0.1, 2 ** 53],
    }
    expect(stored(payload)).toStrictEqual(payload)
    expect(stored(payload).error.stack).toBe(payload.error.stack)
  })

  test('cycles, functions and getters become markers; a shared object is no cycle', () => {
    const shared = { id: 1 }
    const { proxy, revoke } = Proxy.revocable({}, {})
    revoke()
    const payload = {
      twice: [shared, shared],
      save() {},
      get broken() {
        throw new Error('boom')
      },
      revoked: proxy,
      bytes: new Uint8Array(9),
    }
    payload.self = payload
    expect(stored(payload)).toEqual({
      twice: [shared, shared],
      save: '[Function save]',
      broken: '[Getter]',
      revoked: '[Unreadable]',
      bytes: '[Uint8Array of 9 bytes]',
      self: '[Circular]',
    })
  })

  test('a reactive payload is stored as it was, and recording it subscribes no effect', () => {
    const payload = reactive({ task: { title: 'before', count: ref(1) }, double: undefined })
    let runs = 0
    let recording
    effect(() => {
      runs++
      recording = recordingOf([event(payload)])
    })
    payload.task.title = 'after'
    payload.task.count++
    expect(recording.query()[0].payload.task).toEqual({ title: 'before', count: 1 })
    expect(runs).toBe(1)
    expect(stored({ total: computed(() => 6) })).toEqual({ total: '[Computed]' })
  })

  test('what is too large or deep is cut and says how much there was, and the fields after it stay', () => {
    const items = Array.from({ length: 400_000 }, (_, id) => ({ id, tags: [id, id, id, id, id] }))
    let deep = {}
    for (let level = 0; level < 100_000; level++) deep = { deep }

    const copy = stored({ payload: { items }, origin: 'user', locks: [{ id: 'task:1' }] })
    expect(copy.payload.items.at(-1)).toBe('[Cut: 400000 items in all]')
    expect(copy).toMatchObject({ origin: 'user', locks: [{ id: 'task:1' }] })
    expect(stored(new Set(items.keys())).size).toBe(1001)
    expect(stored('x'.repeat(5_000_000))).toMatch(/^x{20000} \[Cut: 5000000 characters in all\]$/)
    expect(JSON.stringify(stored(deep))).toContain('[Cut: deeper than 32 levels]')
  })

  test('a graph that shares its branches is cut rather than walked a billion times', () => {
    let graph = ['leaf']
    for (let level = 0; level < 30; level++) graph = [graph, graph]
    expect(JSON.stringify(stored({ graph })).length).toBeLessThan(100_000)
  })

  test('unknown types and fields are kept, and __proto__ is an ordinary key', () => {
    const given = JSON.parse(
      '{"eventType":"my.own","timestamp":5,"eventId":"a-007","tenant":{"__proto__":1},"__proto__":2}',
    )
    const [kept] = recordingOf([given]).query()
    expect(JSON.parse(JSON.stringify(kept))).toMatchObject(given)
    expect(Object.getPrototypeOf(kept)).toBe(Object.prototype)
  })

  test('a bad batch is refused whole, naming the event', () => {
    const recording = recordingOf([])
    expect(() => recording.ingestBatch([event(1), null])).toThrow('Event 1 has no eventType.')
    expect(() => recording.ingestBatch([event(1, { timestamp: 'noon' })])).toThrow('timestamp of event 0')
    expect(recording.getStats().totalEvents).toBe(0)
  })
})

describe('redaction', () => {
  const SECRET = 's3cr3t-v4lu3'

  test.each([
    ['a header', { headers: { Authorization: `Basic ${SECRET}`, 'Set-Cookie': SECRET } }],
    ['Headers', new Headers({ cookie: SECRET })],
    ['header pairs', [['X-Api-Key', SECRET]]],
    ['HAR headers', [{ name: 'authorization', value: SECRET }]],
    ['a query', `https://example.test/a?page=2&access_token=${SECRET}#top`],
    ['a query inside a query', `/login?next=/a%3Fapi_key%3D${SECRET}`],
    ['a fragment', new URL(`https://example.test/#id_token=${SECRET}`)],
    ['credentials in a URL', `GET https://me:${SECRET}@example.test/ failed`],
    ['a form', `user=me&password=${SECRET}`],
    ['JSON in a string', JSON.stringify({ user: 'me', clientSecret: SECRET })],
    ['a nested key', { snapshot: { user: { newPassword: SECRET, apiKey: [SECRET] } } }],
    ['a Map key', new Map([['refresh-token', SECRET]])],
    ['an error', new Error(`rejected Bearer ${SECRET}`)],
  ])('a secret in %s is not stored', (_, payload) => {
    const text = JSON.stringify(stored(payload), (_, value) =>
      value instanceof Map ? [...value] : value instanceof Error ? [value.message, value.stack] : value,
    )
    expect(text).not.toContain(SECRET)
    expect(text).toContain('redacted')
    expect(stored(stored(payload))).toEqual(stored(payload))
  })

  test('ordinary data is left alone', () => {
    const payload = {
      url: 'https://example.test/@me/tasks?sort=title&page=2',
      email: 'me@example.test',
      resources: ['token:1', 'task:2'],
      tokenCount: 12,
      secretary: 'x',
      passengers: 3,
      hasPassword: true,
      text: 'The bearer arrived; a = b',
    }
    expect(stored(payload)).toEqual(payload)
  })

  test('users add names and patterns', () => {
    const redact = { keys: ['SSN', /^card/], patterns: [/\d{4}-\d{4}/] }
    expect(
      stored({ ssn: 1, cardNo: 2, url: '/a?ssn=5&b=1', note: '1111-2222 or 3333-4444' }, { redact }),
    ).toEqual({
      ssn: '[redacted]',
      cardNo: '[redacted]',
      url: '/a?ssn=redacted&b=1',
      note: '[redacted] or [redacted]',
    })
  })
})
