import { setImmediate as nextTask } from 'node:timers/promises'
import { parseAst } from 'vite'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { currentCause, withCause } from '../../../src/capture/causes/context'
import { Root } from '../../../src/capture/causes/root'
import { traceCauses } from '../../../src/capture/causes/runtime'
import { noteProxies } from '../../../src/capture/host-values'
import { traceModule } from '../../../src/transform'
import { programs } from './programs'

// Generated code often declares `globalThis`, and apps give the other names to things of their own.
const SHADOWS = [
  '',
  'var globalThis, self, window;',
  'let Object, Symbol, Reflect, Function, undefined, v, _;',
]
const PROGRAMS = programs(400).map(
  (body, index) => `${SHADOWS[index % SHADOWS.length]} return async function main(log, o) { ${body} }`,
)
const APP = { file: 'app.js', firstSite: 1, locate: (line, column) => ({ line, column }) }

function transformed(code, app) {
  const module = `function module() { ${code} }`
  return `${traceModule(module, parseAst(module), app)?.edited ?? module}; return module()`
}

const shown = (value) => (value instanceof Error ? `${value.name}: ${value.message}` : String(value))

/** Tells of everything that is done to it. */
const spy = (target, log) =>
  new Proxy(
    target,
    new Proxy(
      {},
      {
        get:
          (_, trap) =>
          (...all) => (log(trap, typeof all[1] === 'string' && all[1]), Reflect[trap](...all)),
      },
    ),
  )

const stateOf = (log) => ({
  get total() {
    return log(this.n)
  },
  set total(value) {
    log('set', typeof value)
  },
  spied: spy({ n: 0 }, log),
  remote: spy(() => log('called'), log),
  n: 0,
  list: [],
  later: async (value) => await value,
  refuse: (value) => Promise.reject(new Error(`refused ${value}`)),
  self(value) {
    return this.list && value
  },
  Box: function (value) {
    this.value = value
  },
})

/** All that a program did, each step with the number of microtasks that had run by then. */
async function traceOf(code) {
  const steps = []
  let microtasks = 0
  const log = (...values) => (steps.push(`${microtasks}: ${values.map(shown)}`), values[0])
  const state = stateOf(log)
  const count = async () => {
    while (++microtasks < 300) await null
  }
  await nextTask()
  void count()
  new Function(code)()(log, state).then(log, (error) => log('threw', error))
  await nextTask()
  return [
    ...steps,
    ...['n', 'x', 'y', 'list'].map((key) => typeof state[key] === 'function' || shown(state[key])),
  ]
}

const plain = []
const ignore = () => {}
const listeners = process.listeners('unhandledRejection')
beforeAll(async () => {
  // The programs leave rejections unhandled, as apps do.
  process
    .removeAllListeners('unhandledRejection')
    .on('unhandledRejection', ignore)
    .on('rejectionHandled', ignore)
  for (const code of PROGRAMS) plain.push(await traceOf(code))
})
afterAll(() => listeners.forEach((listener) => process.on('unhandledRejection', listener)))

async function expectTheSame(change) {
  for (const [index, code] of PROGRAMS.entries())
    expect(await traceOf(change(code)), code).toEqual(plain[index])
}

test('the programs reach results, errors that quote code, and many microtasks', () => {
  const steps = plain.flat().join('\n')
  for (const expected of [/is not a function/, /is not iterable/, /refused/, /^[2-9]\d: /m])
    expect(steps).toMatch(expected)
})

test('where there is no recorder, as in a worker, transformed code does the same', () =>
  expectTheSame((code) => transformed(code, APP)))

test.each([
  ["an app's module", (code) => transformed(code, APP)],
  ["a library's module", (code) => transformed(code)],
  ['code that was not transformed', (code) => code],
])('under the recorder, %s gives the same results and errors, in the same microtasks', (_, change) => {
  noteProxies()
  traceCauses()
  return expectTheSame(change)
})

test.each([
  ["an app's", APP],
  ["a library's", undefined],
])('three runs of %s program, interleaved, each keep their own cause', async (_, app) => {
  traceCauses()
  for (const code of PROGRAMS) {
    const main = new Function(transformed(code, app))()
    const strays = []
    for (const name of ['a', 'b', 'c']) {
      const root = new Root('other', () => ({ target: name }))
      const log = (value) => (currentCause().root === root || strays.push(shown(value)), value)
      withCause({ root }, () =>
        main(
          log,
          stateOf((value) => value),
        ).then(log, log),
      )
    }
    await nextTask()
    expect(strays, code).toEqual([])
  }
})

test('no line moves', () => {
  for (const code of PROGRAMS)
    expect(transformed(code, APP).split('\n')).toHaveLength(code.split('\n').length)
})
