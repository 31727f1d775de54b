import axios from 'axios'
import { defineStore } from 'pinia'

let tokens = { accessToken: 'expired-access', refreshToken: 'first-refresh' }

async function refresh() {
  const { data } = await axios.post('/api/session/refresh', { refreshToken: tokens.refreshToken })
  tokens = data
}

const client = axios.create({ baseURL: '/api/bank' })
client.interceptors.request.use((config) => {
  config.headers.Authorization = `Bearer ${tokens.accessToken}`
  return config
})
client.interceptors.response.use(undefined, async (error) => {
  if (error.response?.status !== 401 || error.config.isRetry) throw error
  await refresh()
  return client({ ...error.config, isRetry: true })
})

export const useStore = defineStore('bank', {
  state: () => ({ summary: '' }),
  actions: {
    async load() {
      try {
        const replies = await Promise.all([
          client.get('/balance'),
          client.get('/cards'),
          client.get('/loans'),
        ])
        this.summary = replies.map(({ data }) => data.text).join(', ')
      } catch {
        this.summary = 'You have been signed out'
      }
    },
  },
})
