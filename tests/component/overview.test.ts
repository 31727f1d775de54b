import { expect, test } from 'vitest'
import InFlightTable from '../../src/components/overview/InFlightTable.vue'
import { recordedStages } from '../../src/ui/stages'
import { mountInDashboard } from '../support/mount'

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
