<script setup>
import { ref } from 'vue'
import { useTasks } from './tasks.js'

const store = useTasks()
const problem = ref('')
store.load()

async function update(id, change) {
  problem.value = ''
  try {
    await store.update(id, change)
  } catch (error) {
    problem.value = error.message
  }
}

function finishTwo() {
  update(2, { done: true })
  update(3, { done: true })
}
</script>

<template>
  <ul>
    <li v-for="task in store.tasks" :key="task.id">{{ task.title }}{{ task.done ? ' ✓' : '' }}</li>
  </ul>
  <button @click="update(1, { done: true })">Finish one</button>
  <button @click="finishTwo">Finish two at once</button>
  <button @click="update(2, { title: '' })">Erase a title</button>
  <output>{{ problem }}</output>
</template>
