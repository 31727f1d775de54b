import { T0 } from './files'
import { instruction } from './recording'

function errorWith(Kind, message, fields) {
  return Object.assign(new Kind(message, { cause: 7n }), { stack: `at ${message}` }, fields)
}

/** What tests/fixtures/recording-v1.json holds. That file was written by the first release: never change either. */
export const awkwardEvents = () =>
  [
    ...instruction(
      'A',
      'task.update',
      [T0 + 0.125, 'created', { payload: { id: 10n, due: new Date(T0), labels: new Set(['a', 1n]) } }],
      [T0 + 1, 'executing', { byId: new Map([[{ id: 1 }, new Map([['deep', undefined]])]]) }],
      [
        T0 + 2,
        'optimistic.applied',
        { snapshot: [NaN, Infinity, -Infinity, -0, undefined, null, '\ud800 任务 🚀'] },
      ],
      [T0 + 30, 'failed', { error: errorWith(TypeError, 'no such task', { status: 404 }) }, { latency: 29 }],
    ),
    ...instruction(
      '__proto__',
      'constructor',
      [T0 + 5, 'created', JSON.parse('{"__proto__": {"polluted": true}, "toJSON": 1}')],
      [T0 + 6, 'app.unheard_of', { $frontcpu: 'bigint', value: '1' }, { shard: 3n, $frontcpu: 'undefined' }],
      [
        T0 + 9,
        'committed',
        { $$frontcpu: { $frontcpu: 'date', value: 2n } },
        { metadata: { tags: ['board'] } },
      ],
    ),
  ].map((event, index) => ({ eventId: `event-${index}`, ...event }))

export const awkwardState = {
  marks: [
    { kind: 'reload', time: T0 + 3 },
    { kind: 'gap', time: T0 + 4, events: 12, cause: 'dropped' },
  ],
  evicted: 5,
  dropped: 12,
}
