import { defineStore } from 'pinia'

export const useTasks = defineStore('tasks', {
  state: () => ({ tasks: [] }),
  actions: {
    async load() {
      const response = await fetch('/api/tasks')
      this.tasks = await response.json()
    },
    async update(id, change) {
      const response = await fetch(`/api/tasks/${id}`, { method: 'PATCH', body: JSON.stringify(change) })
      const answer = await response.json()
      if (!response.ok) throw new Error(answer.error)
      this.tasks = this.tasks.map((task) => (task.id === id ? answer : task))
    },
  },
})
