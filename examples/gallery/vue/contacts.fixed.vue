<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const editing = ref(null)
const problem = ref('')

async function save() {
  const saved = editing.value
  const { name, phone } = saved
  try {
    await api(`/contacts/${name}`, { method: 'PUT', body: { phone } })
    if (editing.value === saved) editing.value = null
  } catch (error) {
    problem.value = error.message
  }
}
</script>

<template>
  <dialog v-if="editing" open :aria-label="editing.name">
    <label>Phone of {{ editing.name }} <input v-model="editing.phone" /></label>
    <button @click="save">Save</button>
    <button @click="editing = null">Cancel</button>
  </dialog>
  <p v-else>No contact is open</p>
  <button v-for="name in ['Ada', 'Bo']" :key="name" @click="editing = { name, phone: '555 0100' }">
    Edit {{ name }}
  </button>
  <p role="alert">{{ problem }}</p>
</template>
