// Small apps made from a seed: a store, a late kind of write, what the user does next, and a guard or none.
import fc from 'fast-check'

const each = (state, write) => Object.entries(state).map(write).join('\n')
const json = JSON.stringify
const REACT = `import { Component, createElement as h, useReducer, useState, useSyncExternalStore } from 'react'
import { createRoot } from 'react-dom/client'`
const inReact = (before, hooks, body) => `${REACT}
${before}
function App() { ${hooks}\n${body} }
export default (root) => createRoot(root).render(h(App))`
const inPlainScript = (state, body, draw) => `import { h } from '/dom.js'
const state = ${json(state)}
let draw
function view() { ${body} }
export default (root) => {
  root.append(view())
  draw = () => [...view().querySelectorAll('ul,p')].forEach((fresh, index) => {
    const old = root.querySelectorAll('ul,p')[index]
    ${draw}
  })
}`
const plain = {
  get: (name) => `state.${name}`,
  set: (name, value) => `state.${name} = ${value(`state.${name}`)}`,
}
const drawing = { ...plain, set: (name, value) => `${plain.set(name, value)}; draw()`, isUncontrolled: true }
const usesOld = (value) => value('old').includes('old')

/** Each says how its code reads a field and writes one, and wraps the handlers and the view in an app. */
export const STORES = {
  vue: {
    get: (name) => `${name}.value`,
    set: (name, value) => `${name}.value = ${value(`${name}.value`)}`,
    app: (state, body) => `import { createApp, h, ref } from 'vue'
${each(state, ([name, value]) => `const ${name} = ref(${json(value)})`)}
export default (root) => createApp(() => { ${body} }).mount(root)`,
  },
  useState: {
    get: (name) => name,
    set: (name, value) => `put_${name}(${usesOld(value) ? '(old) => ' : ''}${value('old')})`,
    app: (state, body) =>
      inReact(
        '',
        each(state, ([name, value]) => `const [${name}, put_${name}] = useState(${json(value)})`),
        body,
      ),
  },
  useReducer: {
    get: plain.get,
    set: (name, value) => `dispatch({ name: '${name}', next: (old) => ${value('old')} })`,
    app: (state, body) =>
      inReact(
        'const reduce = (state, { name, next }) => ({ ...state, [name]: next(state[name]) })',
        `const [state, dispatch] = useReducer(reduce, ${json(state)})`,
        body,
      ),
  },
  class: {
    get: (name) => `this.state.${name}`,
    set: (name, value) =>
      `this.setState(${usesOld(value) ? `(old) => ({ ${name}: ${value(`old.${name}`)} })` : `{ ${name}: ${value()} }`})`,
    app: (state, body) => `${REACT}
class App extends Component { state = ${json(state)}; render() { ${body} } }
export default (root) => createRoot(root).render(h(App))`,
  },
  zustand: {
    get: plain.get,
    set: (name, value) => `useStore.setState((old) => ({ ${name}: ${value(`old.${name}`)} }))`,
    app: (state, body) =>
      inReact(
        `import { create } from 'zustand'\nconst useStore = create(() => (${json(state)}))`,
        'const state = useStore()',
        body,
      ),
  },
  redux: {
    get: plain.get,
    set: (name, value) => `store.dispatch({ type: 'put', name: '${name}', next: (old) => ${value('old')} })`,
    app: (state, body) =>
      inReact(
        `import { legacy_createStore } from '@reduxjs/toolkit'
const store = legacy_createStore((state, { name, next }) => (next ? { ...state, [name]: next(state[name]) } : state), ${json(state)})`,
        'const state = useSyncExternalStore(store.subscribe, store.getState)',
        body,
      ),
  },
  homeMade: {
    get: plain.get,
    set: (name, value) => `publish({ ...current, ${name}: ${value(`current.${name}`)} })`,
    app: (state, body) =>
      inReact(
        `let current = ${json(state)}
const listeners = new Set()
const subscribe = (listener) => (listeners.add(listener), () => listeners.delete(listener))
const publish = (next) => { current = next; listeners.forEach((listener) => listener()) }`,
        'const state = useSyncExternalStore(subscribe, () => current)',
        body,
      ),
  },
  innerHTML: {
    ...drawing,
    app: (state, body) => inPlainScript(state, body, 'old.innerHTML = fresh.innerHTML'),
  },
  screenAlone: {
    ...drawing,
    app: (state, body) => inPlainScript(state, body, 'old.replaceChildren(...fresh.childNodes)'),
  },
}

const rows = (key) => `[1, 2].map((n) => ({ id: ${key} + n, name: WORDS[${key}] + ' ' + WORDS['row' + n] }))`
const read = `const reply = await get('/rows?kind=' + key, ${rows('key')}, { signal })`
const create = `const reply = await post('/rows/' + key, { id: key, name: WORDS[key] }, { signal })`
const pay = `const reply = await post('/pay/' + key, { amount: key === 'a' ? 50 : 7 }, { signal })`

/** What a press of the first button does. `wait` is its request, and `write` what follows the reply. */
const WRITES = {
  replace: ({ set }, { list }) => ({ field: list, wait: read, write: set(list, () => 'reply') }),
  nextPage: ({ set }, { list }) => ({
    field: list,
    wait: read,
    write: set(list, (old) => `[...${old}, ...reply]`),
  }),
  append: ({ set }, { list }) => ({
    field: list,
    wait: create,
    write: set(list, (old) => `[...${old}, reply]`),
  }),
  appendToKept: ({ get, set }, { list }) => ({
    field: list,
    wait: `const kept = ${get(list)}\n${create}`,
    write: set(list, () => '[...kept, reply]'),
  }),
  add: ({ set }, { sum }) => ({ field: sum, wait: pay, write: set(sum, (old) => `${old} + reply.amount`) }),
  addToKept: ({ get, set }, { sum }) => ({
    field: sum,
    wait: `const kept = ${get(sum)}\n${pay}`,
    write: set(sum, () => 'kept + reply.amount'),
  }),
  emptyBox: ({ set, isUncontrolled }, { text }) => ({
    field: text,
    wait: create,
    write: isUncontrolled ? `document.querySelector('input').value = ''` : set(text, () => `''`),
  }),
  label: ({ set }, { line }) => ({
    field: line,
    wait: create,
    write: set(line, () => `WORDS.done + ' ' + reply.name`),
  }),
  announce: ({ set }, { aside }) => ({
    field: aside,
    wait: create,
    write: set(aside, () => `WORDS.done + ' ' + reply.name`),
  }),
}

const NEXT_STEPS = ['again', 'replace', 'append', 'reset', 'type']
const GUARDS = ['none', 'latest', 'abort']

export const PLAIN_NAMES = { list: 'list', sum: 'sum', text: 'text', line: 'line', aside: 'aside' }
export const PLAIN_WORDS = {
  a: 'Alder',
  b: 'Birch',
  c: 'Cedar',
  d: 'Damson',
  row1: 'one',
  row2: 'two',
  done: 'Kept',
}

export const plans = fc
  .record({
    store: fc.constantFrom(...Object.keys(STORES)),
    write: fc.constantFrom(...Object.keys(WRITES)),
    next: fc.constantFrom(...NEXT_STEPS),
    guard: fc.constantFrom('none', 'none', ...GUARDS),
    isEmptyAtFirst: fc.boolean(),
  })
  .filter(({ write, next }) => (write === 'emptyBox') === (next === 'type'))

export const stepsOf = ({ next }) => [
  { kind: 'click', label: 'first', isSlow: true },
  next === 'type' ? { kind: 'type', label: 'box', text: 'More' } : { kind: 'click', label: next },
]

export function sourceOf(plan, names = PLAIN_NAMES, words = PLAIN_WORDS) {
  const store = STORES[plan.store]
  const { get, set } = store
  const { list, sum, text, line, aside } = names
  const first = plan.isEmptyAtFirst ? [] : [{ id: 'd', name: words.d }]
  const state = { [list]: first, [sum]: first.length * 100, [text]: '', [line]: '', [aside]: '' }
  const late = WRITES[plan.write](store, names)
  const empty = late.field === list ? '[]' : late.field === sum ? '0' : `''`
  const handler = ({ wait, write }) => `async (key) => {
    const turn = moveOn()
    const signal = ${plan.guard === 'abort' ? 'controller.signal' : 'undefined'}
    try {
      ${wait}
      ${plan.guard === 'latest' ? 'if (turn !== latest) return' : ''}
      ${write}
    } catch (error) {
      if (error.name !== 'AbortError') throw error
    }
  }`
  const typing = `onInput: (event) => { moveOn(); const typed = event.target.value; ${set(text, () => 'typed')} }`
  const body = `
  const late = ${handler(late)}
  const replace = ${handler(WRITES.replace(store, names))}
  const append = ${handler(WRITES.append(store, names))}
  const reset = () => { moveOn(); ${set(late.field, () => empty)} }
  const buttons = { first: () => late('a'), again: () => late('b'), replace: () => replace('c'), append: () => append('c'), reset }
  return h('div', null, [
    ...Object.entries(buttons).map(([label, onClick]) => h('button', { key: label, onClick }, label)),
    h('input', { key: 'box', 'aria-label': 'box', ${store.isUncontrolled ? 'onInput: moveOn' : `value: ${get(text)}, ${typing}`} }),
    h('ul', { key: 'list' }, ${get(list)}.map(({ id, name }) => h('li', { key: id }, name))),
    h('p', { key: 'sum' }, String(${get(sum)})),
    h('p', { key: 'line' }, ${get(line)}),
    h('p', { key: 'aside', role: 'status' }, ${get(aside)}),
  ])`
  return `import { get, post } from '/api.js'
const WORDS = ${json(words)}
let latest = 0
let controller
function moveOn() {
  controller?.abort()
  controller = new AbortController()
  return ++latest
}
${store.app(state, body)}`
}
