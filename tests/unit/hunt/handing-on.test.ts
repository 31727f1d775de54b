import { expect, test } from 'vitest'
import { handsOn, syntaxOf } from '../../../src/hunt/lines/handing-on'

/** A stack gives the place of the call, or that of its `await`. */
function verdictsOf(code) {
  const call = code.indexOf('get(')
  const places = [call, code.indexOf('await get(')].filter((offset) => offset >= 0)
  return [...new Set(places.map((offset) => handsOn(syntaxOf(code), offset)))]
}

test.each([
  'const orders = () => get("/orders")',
  'function orders() { return get("/orders").then((reply) => reply.json()) }',
  'function json(reply) { return reply.json() }\nconst api = { orders() { return get("/orders").then(json) } }',
  'async function orders(page) { count++; const { data } = await get(page); return data.map((one) => new Order(one)) }',
  'async function orders() { const list = await get("/"); list.url = toUrl(list); list.rows.sort(); return list }',
  'async function remove() { try { await get("/") } catch (error) { console.warn(error); return Promise.reject(error) } }',
])('it only hands its reply on: %s', (code) => expect(verdictsOf(code)).toEqual([true]))

test.each([
  'async function load() { items.value = await get("/"); return items }',
  'const store = { async load() { const list = await get("/"); this.list = list; return list } }',
  'async function load(state) { state.list = await get("/"); return true }',
  'async function load() { const list = await get("/"); return setList(list), list }',
  'async function load() { const list = await get("/"); list && props.onLoad?.(list); return list }',
  'const load = () => get("/").then(setList)',
  'const load = () => get("/").then((list) => store.commit("list", list))',
  'const load = async () => setList(await get("/"))',
  'function draw(list) { table.rows = list; return list }\nconst load = () => get("/").then(draw)',
  'async function load() { const text = await get("/"); const box = find(); box.textContent = text }',
  'async function copy() { const note = await get("/"); const saved = await put(note); return saved }',
  '(async function (page) { return (await get(page)).json() })(1).then(setList)',
])('it does something with its reply, or is folded into what does: %s', (code) =>
  expect(verdictsOf(code)).toEqual([false]),
)
