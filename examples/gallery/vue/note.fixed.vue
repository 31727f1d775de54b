<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const text = ref('')
const stored = ref()

let isSaving = false

async function save() {
  if (isSaving) return
  isSaving = true
  try {
    for (let sent; sent !== text.value;) {
      sent = text.value
      await api('/notes/1', { method: 'PUT', body: { text: sent } })
    }
  } finally {
    isSaving = false
  }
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
