// Random async programs, as the text of a function's body. `log` and `o` are given to them.
import fc from 'fast-check'

/** Fills each `E` of a template with an expression, each `S` with statements, and each `N` with a number. */
function fromTemplates(templates, parts) {
  return fc.constantFrom(...templates).chain((template) => {
    const pieces = template.split(/\b([ESN])\b/)
    return fc
      .tuple(...pieces.map((piece, index) => (index % 2 ? parts[piece] : fc.constant(piece))))
      .map((filled) => filled.join(''))
  })
}

const LEAVES = ['N', 'log(N)', 'o.n', 'null', '[N, N]', 'Promise.resolve(N)', 'o.later(N)', 'o.refuse(N)']

const EXPRESSIONS = [
  ...[
    '(await E)',
    '(await E)',
    '(await E)',
    'log(E)',
    'log(E, await E)',
    'log(await E, E)',
    'log(...[E, await E])',
  ],
  ...[
    '(E || await E)',
    '(await E ? E : E)',
    '(E, E)',
    '`${await E}`',
    '({ a: await E }).a',
    'typeof await E',
  ],
  ...['o.self(E)', 'o?.self(await E)', 'o.missing?.(E)', 'o.self?.(E)', 'new o.Box(await E).value'],
  ...[
    '(o.x = E)',
    '(o.x = await E)',
    '(o.n += await E)',
    '(o.y ??= E)',
    'o.n++',
    'delete o.y',
    'o.list.push(E)',
  ],
  ...[
    'o.total',
    '(o.total = E)',
    'o.total++',
    '(o.spied.x = E)',
    '(o.spied.n += await E)',
    'delete o.spied.x',
  ],
  ...['o.remote(E)', 'queueMicrotask(o.remote)', 'Promise.resolve(E).then(o.remote, o.remote)'],
  ...['o.later(await E).then(log)', 'log(N) + o.self(E)', '(o.x = (E, E))', 'o.self((E, E))'],
  'new (class { field = log(N); constructor() { this.x = log(N) } })().x',
  '(async () => E)()',
  '(async function named() { S })()',
  '({ async method() { S } }).method()',
  'Promise.resolve(E).then((value) => log(value))',
  'Promise.resolve(E).then(async () => { S }, (error) => log(error))',
  'Promise.resolve(E).catch(log).finally(() => log(N))',
  'Promise.all([E, E])',
  'Promise.allSettled([E, E])',
  'Promise.race([E, E])',
  '({ then: (resolve) => resolve(N) })',
  'queueMicrotask(() => log(N))',
  // Each of these throws, with a message that may quote the code.
  ...[
    'o.missing(await E)',
    'o.self(N).missing()',
    '(await E).a.b.c',
    '(await o.later(N))()',
    'new (o.self(N))()',
  ],
  ...['[...o.self(N)]', '[...await o.later(N)]', '(await o.later(N)).missing()', 'unknown(E)'],
]

const STATEMENTS = [
  ...[
    'log(E);',
    'log(await E)\n',
    'await E\n',
    'o.x = await E\n',
    'o.n++\n[N].map(log);',
    'o.x = () => {}\n[N].map(log);',
  ],
  ...[
    'return E;',
    'throw new RangeError(log(N));',
    'if (E) { S } else { S }',
    'if (log(N) % 2) o.self(E)\nelse log(N)\n',
  ],
  'try { S } catch (error) { log(error); S }',
  'try { await o.refuse(N) } catch { S }',
  'try { S } finally { S }',
  'try { await E } catch (error) { log(error) } finally { log(N) }',
  '{ const [a, b = await E] = await E; log(a, b) }',
  '{ const { a } = await E, b = log(a) }',
  ...['{ [o.x, o.y] = await E }', '{ [o.x, o.total = E, ...o.spied.x] = E }', '{ ({ a: o.x, ...o.y } = E) }'],
  '{ const n = o.n++\n[n].map(log) }',
  'for (const item of [N, N]) { o.self(log(item)); o.list.pop(); if (item % 3) continue; S }',
  '{ let rounds = 2; do o.self(...[E]); while (--rounds) log(N) }',
  '(() => { outer: for (const a in [N, N]) for (var b of [N]) { if (log(b) % 2) return log(a); continue outer } })();',
  'for (const item of (function* () { for (const n of [N, N]) log(yield log(n)) })()) log(item);',
  '{ ({ a: o.x } = await E) }',
  'for (const item of await E) { log(item); S }',
  'for (let round = 0; round < 2; round++) { S }',
  'for await (const item of [E, E]) { log(item); S }',
  'for await (const item of o.later(N)) log(item);',
  'for await (const item of (async function* () { try { yield log(N); S; yield log(N) } finally { o.n++ } })()) { S }',
  'await (async () => { outer: for await (const a of [N, N]) { for (const b of await [N]) { log(a); continue outer } } })();',
  'switch (await E) { case 1: log(N); default: S }',
  'await (async () => { var g; function g() {} log(typeof g); S })();',
  'await (async function () { "use strict"; try { await E } catch {} log(this) })();',
]

function partsAt(depth) {
  const N = fc.nat(99).map(String)
  if (depth === 0) return { N, E: fromTemplates(LEAVES, { N }), S: fromTemplates(['log(N);'], { N }) }
  const inner = partsAt(depth - 1)
  return {
    N,
    E: fc.oneof(inner.E, fromTemplates(EXPRESSIONS, inner)),
    S: fc.array(fromTemplates(STATEMENTS, inner), { minLength: 1, maxLength: 3 }).map((all) => all.join(' ')),
  }
}

export const programs = (count) => fc.sample(partsAt(3).S, { seed: 13, numRuns: count })
