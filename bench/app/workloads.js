import { Pipeline } from 'frontcpu-devtools'
import { ref } from 'vue'

const PACE_MS = 10
const MAX_IN_FLIGHT = 20

const task = ref(null)
const tasks = new Map()

const pipeline = new Pipeline({
  isa: {
    'task.update': {
      meta: { resourceIdentifier: ({ id }) => [`task:${id}`] },
      request: { method: 'PATCH', url: ({ id }) => `/api/tasks/${id}` },
      commit: (saved) => tasks.set(saved.id, saved),
    },
  },
})
pipeline.start()

const WORKLOADS = {
  pipeline: (id) => pipeline.dispatch('task.update', { id: id % 100, title: `Task ${id}` }),
  async fetch(id) {
    const response = await fetch(`/api/tasks/${id}`)
    task.value = await response.json()
  },
}

let calls = 0

/** `around` lets a peer wrap each call as its users would. */
export function runPaced({ workload, count, pace = PACE_MS, perTick = 1 }, around = (name, call) => call()) {
  return new Promise((resolve, reject) => {
    let [started, ended] = [0, 0]
    async function call() {
      if (++started === count) clearInterval(timer)
      try {
        await around(workload, () => WORKLOADS[workload](++calls))
        if (++ended === count) resolve()
      } catch (error) {
        reject(error)
      }
    }
    const timer = setInterval(() => {
      if (started - ended > MAX_IN_FLIGHT) return
      for (let left = perTick; left > 0; left--) call()
    }, pace)
  })
}
