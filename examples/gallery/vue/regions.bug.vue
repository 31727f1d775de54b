<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const region = ref('')
const shops = ref([])

async function choose(name) {
  region.value = name
  try {
    const found = await api(`/shops?region=${name}`)
    if (region.value === name) shops.value = found
  } catch {
    shops.value = []
  }
}
</script>

<template>
  <button v-for="name in ['North', 'South']" :key="name" @click="choose(name)">{{ name }}</button>
  <p v-if="region">{{ shops.length }} shops in the {{ region }}</p>
  <ul>
    <li v-for="shop in shops" :key="shop">{{ shop }}</li>
  </ul>
</template>
