import { beforeEach, expect, test, vi } from 'vitest'
import QueryView from '../../src/views/QueryView.vue'
import { plainInstructions } from '../support/instructions'
import { localClient } from '../support/local-client'
import { mountInDashboard } from '../support/mount'

const KEY = 'frontcpu:saved-queries'
const events = plainInstructions(10, {
  shape: (n) => ({ type: n < 4 ? 'task.move' : 'task.update', outcome: n % 2 ? 'failed' : 'committed' }),
})
const eventually = (check) => vi.waitFor(check, { timeout: 20_000 })

beforeEach(() => localStorage.clear())

async function screen(query = '') {
  const at = `/query?q=${encodeURIComponent(query)}`
  const { wrapper, router } = await mountInDashboard(QueryView, { client: localClient(events), at })
  const labelled = (label) => wrapper.findAll(`[aria-label="${label}"]`)
  const button = (text) => wrapper.findAll('button').find((each) => each.text() === text)
  return {
    wrapper,
    labelled,
    button,
    text: labelled('Query')[0],
    inUrl: () => router.currentRoute.value.query.q,
  }
}

test('the URL fills the text and the form', async () => {
  const { wrapper, text, labelled } = await screen('-status:committed,cancelled duration>=5ms')
  const values = (label) => labelled(label).map(({ element }) => element.value)
  expect(text.element.value).toBe('-status:committed,cancelled duration>=5ms')
  expect([values('Field'), values('Comparison'), values('Value')]).toEqual([
    ['status', 'duration'],
    ['-:', '>='],
    ['committed, cancelled', '5ms'],
  ])
  await eventually(() => expect(wrapper.text()).toContain('5 instructions'))
})

test('the form writes the text and the URL', async () => {
  const { wrapper, text, labelled, button, inUrl } = await screen('status:failed')
  await button('Add condition').trigger('click')
  await labelled('Value')[1].setValue('task.move')
  expect(text.element.value).toBe('status:failed type:task.move')
  await eventually(() => expect(inUrl()).toBe('status:failed type:task.move'))
  await eventually(() => expect(wrapper.text()).toContain('2 instructions'))
})

test('a mistake is marked, and one click puts the nearest word in its place', async () => {
  const { wrapper, text, button } = await screen('type:task.move stauts:failed')
  expect(wrapper.get('mark').text()).toBe('stauts')
  expect(wrapper.text()).toContain('The query has a mistake')
  await button('Use “status”').trigger('click')
  expect(text.element.value).toBe('type:task.move status:failed')
  await eventually(() => expect(wrapper.text()).toContain('2 instructions'))
})

test.each([
  ['type:POST /', 'type:"POST /*"'],
  [
    'status:failed -root:button Save all duration>1s type:x',
    'status:failed -root:"button Save all" duration>1s type:x',
  ],
])('%s finds nothing, and is offered with quotes', async (typed, quoted) => {
  const { wrapper, text, button } = await screen(typed)
  await eventually(() => expect(wrapper.text()).toContain('A value with a space in it needs quotes.'))
  await button(`Use “${quoted}”`).trigger('click')
  expect(text.element.value).toBe(quoted)
})

test('an edit in the form keeps a mistyped term', async () => {
  const { text, labelled } = await screen('type:task.move stauts:failed')
  await labelled('Value')[0].setValue('task.update')
  expect(text.element.value).toBe('type:task.update stauts:failed')
})

test("fields, then the recording's own values, complete from the keyboard", async () => {
  const { wrapper, text } = await screen()
  const options = () => wrapper.findAll('[role="option"] .mono').map((option) => option.text())
  const takeFirst = async () => {
    await text.trigger('keydown', { key: 'ArrowDown' })
    await text.trigger('keydown', { key: 'Enter' })
  }
  await text.setValue('ty')
  await takeFirst()
  await eventually(() => expect(options()).toEqual(['task.update', 'task.move']))
  await takeFirst()
  expect(text.element.value).toBe('type:task.update ')
})

test('saved queries are read from storage, and a damaged entry costs only itself', async () => {
  localStorage.setItem(
    KEY,
    JSON.stringify({ version: 1, queries: [7, { name: 'Moves', text: 'type:task.move' }] }),
  )
  const { button, labelled, inUrl } = await screen()
  await button('Moves').trigger('click')
  await eventually(() => expect(inUrl()).toBe('type:task.move'))
  await labelled('Delete Moves')[0].trigger('click')
  await eventually(() => expect(JSON.parse(localStorage.getItem(KEY))).toEqual({ version: 1, queries: [] }))
})

test("a newer release's saved queries are left untouched", async () => {
  const newer = JSON.stringify({ version: 2, queries: [{ name: 'Later', text: 'x' }] })
  localStorage.setItem(KEY, newer)
  const { button } = await screen('status:failed')
  expect(button('Later')).toBeUndefined()
  await button('Save query').trigger('click')
  await eventually(() => expect(document.body.textContent).toContain('from a newer release'))
  expect(localStorage.getItem(KEY)).toBe(newer)
})
