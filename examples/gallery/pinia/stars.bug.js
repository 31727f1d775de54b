import { defineStore } from 'pinia'
import { api } from '../api.js'

export const useStore = defineStore('projects', {
  state: () => ({ projects: [], problem: '' }),
  actions: {
    async load() {
      this.projects = await api('/projects')
    },
    async star(project) {
      if (project.starred) return
      project.starred = true
      try {
        await api(`/projects/${project.id}/star`, { method: 'POST' })
      } catch (error) {
        project.starred = false
        this.problem = error.message
      }
    },
  },
})
