import { defineStore } from 'pinia'
import { api } from '../api.js'

export const useStore = defineStore('cart', {
  state: () => ({ quantity: 2, problem: '' }),
  actions: {
    async setQuantity(quantity) {
      const previous = this.quantity
      this.quantity = quantity
      try {
        await api('/cart/socks', { method: 'PUT', body: { quantity } })
      } catch (error) {
        this.quantity = previous
        this.problem = error.message
      }
    },
  },
})
