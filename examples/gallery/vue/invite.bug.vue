<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const sending = ref(false)
const message = ref('')

async function invite(name) {
  sending.value = true
  try {
    await api('/invitations', { method: 'POST', body: { name } })
    message.value = `Invited ${name}`
    sending.value = false
  } catch (error) {
    message.value = error.message
  }
}
</script>

<template>
  <button :disabled="sending" @click="invite('Ada')">Invite Ada</button>
  <button :disabled="sending" @click="invite('Bo')">Invite Bo</button>
  <p>{{ message }}</p>
  <p>{{ sending ? 'Sending…' : 'Ready' }}</p>
</template>
