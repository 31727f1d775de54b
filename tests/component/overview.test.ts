import { afterEach, expect, test, vi } from 'vitest'
import InFlightTable from '../../src/components/overview/InFlightTable.vue'
import { recordedStages } from '../../src/ui/stages'
import OverviewView from '../../src/views/OverviewView.vue'
import { localClient } from '../support/local-client'
import { mountInDashboard } from '../support/mount'
import { action, click, request, searchRace } from '../unit/analysis/timeline/app-events'

afterEach(() => document.head.replaceChildren())

async function overview(events, options = undefined) {
  const { wrapper } = await mountInDashboard(OverviewView, { client: localClient(events, options) })
  const shows = (text) => vi.waitFor(() => expect(wrapper.text()).toMatch(text), { timeout: 20_000 })
  return { wrapper, shows }
}

test('an interrupted instruction is not stuck, and its age is only a least', async () => {
  const phase = { name: 'TTFB', length: 2000 }
  const row = { id: 'a', type: 'save', age: 2500, stage: 'EX', phase, waitingFor: null, resources: [] }
  const rows = [
    { ...row, interrupted: false },
    { ...row, id: 'b', interrupted: true },
  ]
  const { wrapper } = await mountInDashboard(InFlightTable, { props: { rows } })
  const [running, interrupted] = wrapper.findAll('tbody tr').map((line) => line.text())
  expect(running).toMatch(/Stuck[^≥]*2,500 ms/)
  expect(interrupted).toMatch(/Interrupted\s*≥ 2,500 ms/)
  expect(interrupted).not.toContain('Stuck')
})

test('a HAR has stages only once it is joined to a recording that has', () => {
  const executing = { IF: 0, SCH: 0, EX: 40, RES: 0, WB: 0 }
  const queued = { ...executing, SCH: 5 }
  expect(recordedStages(executing, { format: 'har' })).toBeNull()
  expect(recordedStages(queued, { format: 'har' })).toBe(queued)
  expect(recordedStages(executing, {})).toBe(executing)
})

test('a finding from before the last hot update says so, while the app runs', async () => {
  const running = await overview(searchRace(), { live: true, state: { freshSince: 500 } })
  await running.shows(/Stale write.*src\/App.vue:12\s*Before the last change.*1 earlier finding is set aside/)
  for (const options of [{ live: true, state: { freshSince: 0 } }, { state: { freshSince: 500 } }]) {
    const { wrapper, shows } = await overview(searchRace(), options)
    await shows(/Typing in input Search\s*Stale write/)
    expect(wrapper.text()).not.toContain('Before the last change')
  }
})

test('a library that could not be hooked is named, what was left out is counted, and it is no all-clear', async () => {
  const { wrapper, shows } = await overview([
    ...click('r', 0),
    ...request('q', 'GET /q', 1, 9, { rootId: 'r' }),
    {
      timestamp: 9,
      eventType: 'source.status',
      payload: { source: 'react', hooked: false, version: '20.1.0', reason: 'version' },
    },
    { timestamp: 9, eventType: 'source.skipped', payload: { source: 'vue', what: 'writes', count: 1200 } },
  ])
  await shows(
    /react 20.1.0 is not fully recorded. This version is not supported.*1,200 writes of vue were left out/i,
  )
  await shows('The checks that could run found nothing in 1 request.')
  expect(wrapper.text()).not.toContain('No faults found')
})

test('what is paused leads the state of things, and a running app with no error is offered provoking', async () => {
  document.head.innerHTML = '<meta name="frontcpu-source" content="/source">'
  const paused = action('m', 'addTodo', 0, null, {}, 'mutation', [5, 'paused', { reason: 'offline' }])
  const { shows } = await overview([...paused, ...request('q', 'GET /q', 1, 9)], {
    live: true,
    state: { wallClock: () => 2000 },
  })
  await shows('addTodo is paused, offline, after 2,000 ms.')
  await shows('Make races happen')
})
