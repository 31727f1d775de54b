<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const rows = ref([])

async function load() {
  const orders = await api('/orders')
  const customers = await api(`/customers?ids=${orders.map((order) => order.customerId)}`)
  for (const order of orders) {
    order.customer = customers.find(({ id }) => id === order.customerId)
  }
  rows.value = orders
}
</script>

<template>
  <button @click="load">Show orders</button>
  <ul>
    <li v-for="{ id, customer } in rows" :key="id">Order {{ id }} for {{ customer.name }}</li>
  </ul>
</template>
