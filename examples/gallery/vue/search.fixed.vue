<script setup>
import { ref, watch } from 'vue'

const query = ref('')
const results = ref([])

watch(query, async (text, _, onCleanup) => {
  const controller = new AbortController()
  const { signal } = controller
  onCleanup(() => controller.abort())
  try {
    const response = await fetch(`/api/fruits?q=${encodeURIComponent(text)}`, { signal })
    results.value = await response.json()
  } catch (error) {
    if (!signal.aborted) throw error
  }
})
</script>

<template>
  <label>Fruit <input v-model="query" type="search" /></label>
  <p>{{ results.length }} found</p>
  <ul>
    <li v-for="fruit in results" :key="fruit.id">{{ fruit.name }}</li>
  </ul>
</template>
