<script setup>
import { ref, watch } from 'vue'

const query = ref('')
const results = ref([])

watch(query, async (text) => {
  const response = await fetch(`/api/fruits?q=${encodeURIComponent(text)}`)
  results.value = await response.json()
})
</script>

<template>
  <label>Fruit <input v-model="query" type="search" /></label>
  <p>{{ results.length }} found</p>
  <ul>
    <li v-for="fruit in results" :key="fruit.id">{{ fruit.name }}</li>
  </ul>
</template>
