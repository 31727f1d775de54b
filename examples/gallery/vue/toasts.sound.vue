<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const toast = ref('')

async function save(name) {
  await api(`/drafts/${name}`, { method: 'PUT', body: { name } })
  toast.value = `Saved ${name}`
}
</script>

<template>
  <button @click="save('Alpha')">Save Alpha</button>
  <button @click="save('Beta')">Save Beta</button>
  <p role="status">{{ toast }}</p>
</template>
