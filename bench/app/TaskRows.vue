<script setup>
import { nextTick, ref } from 'vue'

const rows = ref([])
const label = (row) => `${row.title.toUpperCase()} (${row.owner.name})`

/** Resolves when the DOM holds the rows, before they are laid out. */
window.showRows = async (count) => {
  rows.value = Array.from({ length: count }, (_, id) => ({
    id,
    title: `Task ${id}`,
    done: id % 3 === 0,
    owner: { name: 'Ada' },
  }))
  await nextTick()
}
</script>

<template>
  <ul>
    <li v-for="row in rows" :key="row.id" :class="{ done: row.done }" @click="row.done = !row.done">
      <b>{{ row.id }}</b> {{ label(row) }}
    </li>
  </ul>
</template>
