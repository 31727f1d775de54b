import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { defineComponent, h, ref } from 'vue'
import { useLoggerStore } from '../../src/stores/logger'
import { definePanelStore } from '../../src/stores/panel-store'
import { useQuestion } from '../../src/stores/question'
import { plainInstructions } from '../support/instructions'
import { localClient } from '../support/local-client'
import { mountInDashboard } from '../support/mount'

beforeEach(
  () =>
    void vi.useFakeTimers({
      toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance'],
    }),
)
afterEach(() => void vi.useRealTimers())

const pass = (ms) => vi.advanceTimersByTimeAsync(ms)

async function panel(client, options = {}) {
  const query = ref('')
  const shown = ref(true)
  const seen = {}
  const useStore = definePanelStore('test', () => ({
    answer: useQuestion('instructionResults', () => ({ query: query.value }), options),
  }))
  const Panel = defineComponent(() => {
    Object.assign(seen, { answer: useStore().answer, logger: useLoggerStore() })
    return () => null
  })
  await mountInDashboard({ render: () => shown.value && h(Panel) }, { client })
  return Object.assign(seen, { query, shown })
}

async function stream(client, ms) {
  for (let n = 0; n < ms / 10; n++) {
    client.append(plainInstructions(1, { first: 1000 + n }))
    await pass(10)
  }
}

test('a busy recording is asked at most ten times a second, and the last change is not missed', async () => {
  const client = localClient()
  const { answer } = await panel(client, { every: 0 })
  await stream(client, 2000)
  await pass(100)
  expect(client.asked.length).toBeLessThanOrEqual(22)
  expect(answer.data.total).toBe(200)
})

test('slow answers are asked for less often', async () => {
  const client = localClient([], { delay: () => 200 })
  await panel(client, { every: 0 })
  await stream(client, 2900)
  expect(client.asked).toHaveLength(3)
})

test('a late reply to an earlier question is dropped', async () => {
  const events = plainInstructions(4, { shape: (n) => ({ outcome: n ? 'committed' : 'failed' }) })
  const { answer, query } = await panel(localClient(events, { delay: (_, args) => (args.query ? 10 : 900) }))
  query.value = 'status:failed'
  await pass(2000)
  expect(answer.data.total).toBe(1)
})

test('pausing holds the answer, and resuming catches up', async () => {
  const client = localClient(plainInstructions(3))
  const { answer, logger } = await panel(client)
  logger.paused = true
  await stream(client, 1000)
  expect(answer.data.total).toBe(3)
  logger.paused = false
  await pass(500)
  expect(answer.data.total).toBe(103)
})

test('a panel that has left the screen asks nothing, and starts afresh on its return', async () => {
  const client = localClient()
  const view = await panel(client)
  view.shown.value = false
  await stream(client, 1000)
  expect(client.asked).toHaveLength(1)
  view.shown.value = true
  await pass(1)
  expect(view.answer.data.total).toBe(100)
})

test('an error names its cause, and goes with the next good question', async () => {
  const { answer, query } = await panel(localClient())
  query.value = 'stauts:failed'
  await pass(200)
  expect(answer.error).toContain('Did you mean "status"?')
  query.value = 'status:failed'
  await pass(200)
  expect([answer.error, answer.data.total]).toEqual([undefined, 0])
})

test('a cancelled question stays cancelled until it is asked again', async () => {
  const client = localClient([], { delay: () => 300 })
  const { answer } = await panel(client)
  answer.cancel()
  await stream(client, 1000)
  expect([answer.cancelled, answer.data]).toEqual([true, undefined])
  answer.refresh()
  await pass(300)
  expect(answer.data.total).toBe(100)
})
