<script setup>
import { onUnmounted, ref } from 'vue'
import { api } from '../api.js'

const lines = ref([])
const isOnline = ref(false)

const socket = new WebSocket(`ws://${location.host}/api/chat`)
socket.onopen = () => (isOnline.value = true)
socket.onmessage = ({ data }) => add(JSON.parse(data))
onUnmounted(() => socket.close())

function add(line) {
  lines.value.push(line)
}

async function send() {
  add(await api('/chat', { method: 'POST', body: { text: 'Hello' } }))
}
</script>

<template>
  <button :disabled="!isOnline" @click="send">Say hello</button>
  <p>{{ lines.length }} in the room</p>
  <ul>
    <li v-for="(line, index) in lines" :key="index">{{ line.text }}</li>
  </ul>
</template>
