<script setup>
const { useStore } = defineProps({ useStore: { type: Function, required: true } })
const bank = useStore()
</script>

<template>
  <button @click="bank.load()">Open my bank</button>
  <p>{{ bank.summary }}</p>
</template>
