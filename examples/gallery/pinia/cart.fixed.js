import { defineStore } from 'pinia'
import { api } from '../api.js'

let confirmed = { quantity: 2, edit: 0 }
let edits = 0
let pending = 0

export const useStore = defineStore('cart', {
  state: () => ({ quantity: 2, problem: '' }),
  actions: {
    async setQuantity(quantity) {
      const edit = ++edits
      pending++
      this.quantity = quantity
      try {
        await api('/cart/socks', { method: 'PUT', body: { quantity } })
        if (edit > confirmed.edit) confirmed = { quantity, edit }
      } catch (error) {
        this.problem = error.message
      }
      if (--pending === 0) this.quantity = confirmed.quantity
    },
  },
})
