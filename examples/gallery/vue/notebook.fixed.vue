<script setup>
import { reactive, ref } from 'vue'
import { api } from '../api.js'

const notes = reactive({ Groceries: '', Ideas: '' })
const current = ref('Groceries')
const status = ref('')
const timers = {}

function edit(text) {
  const title = current.value
  notes[title] = text
  clearTimeout(timers[title])
  timers[title] = setTimeout(() => save(title, text), 1500)
}

async function save(title, text) {
  try {
    await api(`/notebook/${title}`, { method: 'PUT', body: { text } })
    status.value = `Saved “${text}” in ${title}`
  } catch (error) {
    status.value = error.message
  }
}
</script>

<template>
  <button v-for="(_, title) in notes" :key="title" @click="current = title">{{ title }}</button>
  <label>Text of {{ current }} <input :value="notes[current]" @input="edit($event.target.value)" /></label>
  <p role="status">{{ status }}</p>
</template>
