import { expect, test, vi } from 'vitest'
import { useTraitsStore } from '../../src/stores/traits'
import PanelNav from '../../src/views/shell/PanelNav.vue'
import { localClient } from '../support/local-client'
import { mountInDashboard } from '../support/mount'
import { searchRace } from '../unit/analysis/timeline/app-events'

test('new tabs do not push aside the one that the pointer aims at', async ({ onTestFinished }) => {
  vi.useFakeTimers()
  onTestFinished(() => vi.useRealTimers())
  const client = localClient([], { live: true })
  const { wrapper } = await mountInDashboard(PanelNav, { client })
  const tabs = () => wrapper.findAll('a').map((tab) => tab.text())
  await vi.advanceTimersByTimeAsync(100)

  await wrapper.get('nav').trigger('pointermove')
  client.append(searchRace())
  await vi.advanceTimersByTimeAsync(1500)
  expect(useTraitsStore().all.roots).toBe(true)
  expect(tabs()).toEqual(['Overview', 'Findings', 'Timeline', 'Query'])

  await wrapper.get('nav').trigger('pointerleave')
  expect(tabs()).toContain('Stories')
})
