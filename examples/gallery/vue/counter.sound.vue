<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const total = ref(0)

async function donate(amount) {
  const receipt = await api('/donations', { method: 'POST', body: { amount, id: crypto.randomUUID() } })
  total.value += receipt.amount
}
</script>

<template>
  <button @click="donate(50)">Give 50</button>
  <button @click="donate(5)">Give 5</button>
  <p>{{ total }} given</p>
</template>
