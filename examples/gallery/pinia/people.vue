<script setup>
const { useStore } = defineProps({ useStore: { type: Function, required: true } })
const people = useStore()
</script>

<template>
  <button v-for="(name, index) in ['Ada', 'Bo', 'Cy']" :key="name" @click="people.select(index + 1)">
    {{ name }}
  </button>
  <p v-if="people.person">
    Person {{ people.selectedId }} is {{ people.person.name }}, {{ people.person.job }}
  </p>
</template>
