<script setup>
const { useStore } = defineProps({ useStore: { type: Function, required: true } })
const store = useStore()
store.load()
</script>

<template>
  <ul>
    <li v-for="project in store.projects" :key="project.id">
      <button @click="store.star(project)">Star {{ project.name }}</button>
      {{ project.starred ? '★' : '☆' }} {{ project.archived ? 'archived' : '' }}
    </li>
  </ul>
  <p>{{ store.problem }}</p>
</template>
