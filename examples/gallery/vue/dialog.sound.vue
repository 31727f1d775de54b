<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const isOpen = ref(false)
const problem = ref('')

async function open() {
  isOpen.value = true
  problem.value = ''
  try {
    await api('/terms')
  } catch (error) {
    problem.value = error.message
  }
}
</script>

<template>
  <button @click="open">Read the terms</button>
  <fieldset v-if="isOpen">
    <legend>Terms</legend>
    <p>{{ problem }}</p>
    <button @click="isOpen = false">Close</button>
  </fieldset>
</template>
