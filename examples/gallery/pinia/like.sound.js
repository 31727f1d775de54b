import { defineStore } from 'pinia'
import { api } from '../api.js'

export const useStore = defineStore('post', {
  state: () => ({ liked: false, problem: '' }),
  actions: {
    async like() {
      this.liked = true
      try {
        await api('/posts/1/like', { method: 'POST' })
      } catch (error) {
        this.liked = false
        this.problem = error.message
      }
    },
  },
})
