<script setup>
import { ref } from 'vue'
import { api } from '../api.js'

const shelf = ref('')
const books = ref([])
const problem = ref('')

async function load(name, from) {
  try {
    return await api(`/books?shelf=${name}&from=${from}`)
  } catch (error) {
    problem.value = error.message
    return []
  }
}

async function open(name) {
  shelf.value = name
  books.value = []
  const first = await load(name, 0)
  if (shelf.value === name) books.value = first
}

async function loadMore() {
  const next = await load(shelf.value, books.value.length)
  books.value.push(...next)
}
</script>

<template>
  <button v-for="name in ['Poetry', 'Travel']" :key="name" @click="open(name)">{{ name }}</button>
  <p v-if="shelf">{{ books.length }} books in {{ shelf }}</p>
  <ul>
    <li v-for="book in books" :key="book">{{ book }}</li>
  </ul>
  <button v-if="books.length === 2" @click="loadMore">Load more</button>
  <p role="alert">{{ problem }}</p>
</template>
