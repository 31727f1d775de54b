import * as frontCpu from 'front-cpu'
import { createPinia, defineStore } from 'pinia'
import { createApp } from 'vue'
import { watchFrontCpu } from '../../src/sources/front-cpu'
import { frontcpuPinia } from '../../src/sources/pinia'
import { watchRequests } from '../../src/sources/requests'
import { startRecording } from '../../src/page/start-recording'

const tasks = Array.from({ length: 100 }, (_, id) => ({ id, title: `Task ${id}`, done: false }))

startRecording({ requests: false })
window.fetch = async () => new Response('{}')
frontCpu.setCorrelationIdGenerator({ generate: () => String(Math.random()) })
frontCpu.registerISA({
  act: { meta: { resourceIdentifier: ({ id }) => [`task:${id}`] }, execute: async () => {} },
})

/** Each gives one call of the app's, and what to do afterwards. */
const SOURCES = {
  fetch(watched) {
    return { call: async (id) => (await fetch(`/tasks/${id}`)).json(), stop: watched && watchRequests() }
  },
  pinia(watched) {
    const pinia = createPinia()
    if (watched) pinia.use(frontcpuPinia())
    createApp({}).use(pinia)
    const store = defineStore('tasks', {
      state: () => ({ tasks: structuredClone(tasks) }),
      actions: {
        toggle(id) {
          this.tasks[id % 100].done = !this.tasks[id % 100].done
        },
      },
    })(pinia)
    return { call: (id) => store.toggle(id), stop: () => store.$dispose() }
  },
  'front-cpu'(watched) {
    const unwatch = watched && watchFrontCpu(frontCpu)
    const pipeline = new frontCpu.Pipeline()
    pipeline.start()
    return {
      call: (id) => pipeline.dispatch('act', { id }),
      stop() {
        pipeline.stop()
        if (unwatch) unwatch()
      },
    }
  },
}

window.timeCalls = async (source, calls, watched) => {
  const { call, stop } = SOURCES[source](watched)
  const start = performance.now()
  for (let id = 0; id < calls; id++) await call(id)
  // Much of an event's cost comes at the end of its batch.
  window.frontcpu.collector.flush()
  const microseconds = ((performance.now() - start) * 1000) / calls
  if (stop) stop()
  await window.frontcpu.logger.flush()
  return microseconds
}
