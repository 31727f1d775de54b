<script setup>
import { onUnmounted, ref } from 'vue'
import { api } from '../api.js'

const unread = ref()
const checks = ref(0)
let edits = 0
let saving = 0
let timer

async function poll() {
  const editsBefore = edits
  try {
    const inbox = await api('/inbox')
    if (edits === editsBefore && saving === 0) unread.value = inbox.unread
    checks.value++
  } finally {
    timer = setTimeout(poll, 500)
  }
}

async function markRead() {
  saving++
  await api('/inbox/read', { method: 'POST' }).finally(() => saving--)
  edits++
  unread.value = 0
}

poll()
onUnmounted(() => clearTimeout(timer))
</script>

<template>
  <button @click="markRead">Mark all as read</button>
  <p>{{ unread }} unread</p>
  <p>{{ checks > 3 ? 'Checked several times' : 'Checking…' }}</p>
</template>
