import { Pipeline } from 'frontcpu-devtools'
import { defineStore } from 'pinia'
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

const boardOf = (size) =>
  defineStore(`board${size}`, {
    state: () => ({
      selected: 0,
      rows: Object.fromEntries(Array.from({ length: size }, (_, id) => [id, { id, title: `Task ${id}` }])),
    }),
    actions: {
      select(id) {
        this.selected = id
      },
    },
  })
const [useSmallBoard, useLargeBoard] = [boardOf(10), boardOf(50_000)]

const WORKLOADS = {
  pipeline: (id) => pipeline.dispatch('task.update', { id: id % 100, title: `Task ${id}` }),
  async fetch(id) {
    const response = await fetch(`/api/tasks/${id}`)
    task.value = await response.json()
  },
  smallStore: (id) => useSmallBoard().select(id),
  largeStore: (id) => useLargeBoard().select(id),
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
