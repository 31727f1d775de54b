<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const comments = ref(['A fine recipe', 'Too much salt'])
const draft = ref('')
const posting = ref(false)

async function post() {
  posting.value = true
  try {
    const { text } = await api('/comments', { method: 'POST', body: { text: draft.value } })
    comments.value.push(text)
    draft.value = ''
    posting.value = false
  } catch (error) {
    console.warn(error)
  }
}
</script>

<template>
  <form v-if="!posting" @submit.prevent="post">
    <p>{{ comments.length }} comments</p>
    <ul>
      <li v-for="text in comments" :key="text">{{ text }}</li>
    </ul>
    <label>Comment <input v-model="draft" /></label>
    <button>Post</button>
  </form>
</template>
