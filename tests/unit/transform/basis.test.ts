import { parseAst } from 'vite'
import { expect, test } from 'vitest'
import { basesOf } from '../../../src/transform/basis'

/** What the code shows of the write that follows the arrow, in an async handler of a component. */
function shownIn(body) {
  const marked = `function Component() {
    const [tags, setTags] = useState([])
    const rows = ref([])
    let count = 0
    async function handle(id, cart) { ${body} }
  }`
  const start = marked.indexOf('→')
  const found = [...basesOf(parseAst(marked.replace('→', '')) as never)].filter(
    ([node]) => node.start === start,
  )
  return found[0]?.[1]
}

const basisIn = (body) => shownIn(body)?.basis

test.each([
  ["→set({ user: null, text: '', page: 1, rows: [], [id]: null })", 'user text rows'],
  ['→set((old) => ({ ...old, isOpen: false }))', 'isOpen'],
  ['cart.total = 0; cart.owner = id; →cart.coupon = undefined', 'total coupon'],
  ['→set({ page: 1 })', undefined],
])('resets the fields that it names: %s', (body, blanks) => expect(shownIn(body)?.blanks).toBe(blanks))

test.each([
  'await save(); →a.n += 1',
  'await save(); →a.n++',
  'const more = await load(); →a.rows = [...a.rows, ...more]',
  'const more = await load(); const old = a.rows; const all = old.concat(more); →a.rows = all',
  'await save(); →this.open = !this.open',
  'const saved = await save(); →setTags((old) => [...old, saved])',
  '→setTags([...tags, id])',
  'await save(); →this.setState(({ n }) => ({ n: n + 1 }))',
  'const n = await load(); →$.set(total, $.get(total) + n)',
  'await save(); →a.savedAt = Date.now()',
  'await save(); const key = crypto.randomUUID(); →a.key = key',
])('builds on what holds now: %s', (body) => expect(basisIn(body)).toBe('current'))

test.each([
  'const old = a.n; await save(); →a.n = old + 1',
  'const old = a.n; try { await save() } catch { →a.n = old }',
  'const old = a.n; save().catch(() => { →a.n = old })',
  '→a.n += await load()',
  '→a.rows = [...a.rows, await load()]',
  'const saved = await save(); →setTags([...tags, saved])',
  'save().then((saved) => →setTags([...tags, saved]))',
])('builds on what it read before it waited: %s', (body) => expect(basisIn(body)).toBe('earlier'))

test.each([
  'console.log(a.rows); →a.rows = await load(a.rows.length)',
  'const reply = await load(); console.log(a.n); →a.n = reply.items.reduce((sum, item) => sum + item.price, 0)',
  "const { isFree } = await load(); →a.error = isFree ? '' : 'Taken'",
  'await save(); →a.text = `Saved ${id}`',
  'await save(); →a.form = { ...a.form, text: null }',
  'try { await load() } catch (error) { →a.problem = error.message }',
  'load().then((tags) => →setTags(tags))',
  "await save(); →setTags((old) => ({ ...old, text: '', id }))",
  'for await (const line of stream) →a.text = line.text',
  '→setTags([])',
])('brings its own value: %s', (body) => expect(basisIn(body)).toBe('own'))

test.each([
  'await load(); →a.n = rows.value.length',
  'await load(); →a.n = ++count',
  'await load(); →a.n = cart.items.length',
  'const reply = await load(); →a.n = totalWith(reply)',
  '→a.n = id',
  'const page = await load(); →setTags(id ? [...tags, ...page] : page)',
  'const old = a.n; await save(); →a.n = id ? a.n - 1 : old',
  'await load(); →cart.add(5)',
])('cannot be told: %s', (body) => expect(basisIn(body)).toBeUndefined())
