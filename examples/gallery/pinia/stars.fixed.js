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
      if (project.archived) {
        this.problem = 'An archived project takes no stars'
        return
      }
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
