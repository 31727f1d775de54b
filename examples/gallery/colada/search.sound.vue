<script setup>
import { useQuery } from '@pinia/colada'
import { ofetch } from 'ofetch'
import { ref } from 'vue'

const text = ref('')
const { data: results } = useQuery({
  key: () => ['fruits', text.value],
  query: () => ofetch('/api/fruits', { query: { q: text.value } }),
  enabled: () => text.value !== '',
})
</script>

<template>
  <label>Fruit <input v-model="text" type="search" /></label>
  <p>{{ results?.length ?? 0 }} found</p>
  <ul>
    <li v-for="fruit in results" :key="fruit.id">{{ fruit.name }}</li>
  </ul>
</template>
