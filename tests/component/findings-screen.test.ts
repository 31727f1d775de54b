import { afterEach, expect, test, vi } from 'vitest'
import { setLanguage } from '../../src/ui/i18n'
import CompareView from '../../src/views/CompareView.vue'
import FindingsView from '../../src/views/FindingsView.vue'
import { localClient } from '../support/local-client'
import { mountInDashboard } from '../support/mount'
import { instruction } from '../support/recording'

const eventually = (check) => vi.waitFor(check, { timeout: 20_000 })
const TYPE = '<img src=x onerror=alert(1)>'

/** The older result lands `late` ms after the newer. */
function race(late) {
  const [at, on] = [1000 * late, { metadata: { resourceIds: ['__proto__'] } }]
  return [
    ...instruction(`older-${late}`, TYPE, [at, 'created', {}, on], [at + 20 + late, 'committed']),
    ...instruction(`newer-${late}`, 'save', [at + 5, 'created', {}, on], [at + 20, 'committed']),
  ]
}

async function screen(events, at = '/findings', view = FindingsView) {
  const client = localClient(events)
  const { wrapper, router } = await mountInDashboard(view, { client, at })
  const shows = (text) => eventually(() => expect(wrapper.text()).toContain(text))
  return { client, wrapper, router, shows }
}

afterEach(() => setLanguage('en'))

test('a finding is told in either language, and names stay text', async () => {
  const { wrapper, shows } = await screen(race(7))
  await shows(
    `${TYPE} was dispatched before save, but its result landed on __proto__ 7 ms after the newer one.`,
  )
  expect(wrapper.find('img').exists()).toBe(false)
  setLanguage('zh-CN')
  await shows('它的结果比后者晚 7 ms 写入 __proto__')
})

test('the example being read stays while new ones arrive, and is kept in the URL', async () => {
  const { client, wrapper, router, shows } = await screen([...race(1), ...race(2)])
  await shows('2 ms after')
  await wrapper.find('[aria-label="Next example"]').trigger('click')
  client.append(race(3))
  await shows('1 new')
  await shows('1 ms after')

  const reloaded = await screen([1, 2, 3].flatMap(race), router.currentRoute.value.fullPath)
  await reloaded.shows('Example 3 of 3')
  await wrapper
    .findAll('button')
    .find((button) => button.text() === '1 new')
    .trigger('click')
  await shows('3 ms after')
})

test('a stuck instruction leaves the screen once it ends, and the checks say what is missing', async () => {
  const { client, wrapper, shows } = await screen([
    ...instruction('hung', 'save', [0, 'created']),
    ...instruction('quick', 'save', [9000, 'created'], [9010, 'committed']),
  ])
  await shows('has not ended after 9,010 ms')
  client.append(instruction('hung', 'save', [9020, 'committed']))
  await shows('The checks that could run found nothing in 2 instructions.')
  expect(wrapper.text()).not.toContain('No faults found')
  expect(wrapper.text()).toContain('No instruction here names its resources.')
})

test('two ranges in the URL are compared, and a fault that vanished is told even when it could be chance', async () => {
  const plain = Array.from({ length: 40 }, (_, n) =>
    instruction(`plain-${n}`, 'load', [500 * n, 'created'], [500 * n + 30, 'committed']),
  )
  const at = '/compare?beforePart=0~9999&afterPart=10000~20000'
  const { wrapper, shows } = await screen([...plain.flat(), ...race(1)], at, CompareView)
  await shows('No change beyond noise.')
  expect(wrapper.text()).toMatch(/Stale write\s*1 → 0\s*too rare to test/)
})
