<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const text = ref('')
const stored = ref()

async function save() {
  await api('/notes/1', { method: 'PUT', body: { text: text.value } })
}

async function check() {
  stored.value = await api('/notes/1')
}
</script>

<template>
  <label>Note <input v-model="text" @input="save" /></label>
  <button @click="check">Ask the server</button>
  <p v-if="stored">The server has “{{ stored.text }}”</p>
</template>
