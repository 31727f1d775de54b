<script setup>
import { ref } from 'vue'

const edition = ref('edition 0')

async function refresh() {
  const response = await fetch('/api/tasks/1')
  edition.value = (await response.json()).title
}
</script>

<template>
  <h1 @click="refresh">{{ edition }}</h1>
</template>
