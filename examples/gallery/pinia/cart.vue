<script setup>
const { useStore } = defineProps({ useStore: { type: Function, required: true } })
const cart = useStore()
</script>

<template>
  <p>Socks: {{ cart.quantity }}</p>
  <button @click="cart.setQuantity(cart.quantity + 1)">One more</button>
  <p>{{ cart.problem }}</p>
</template>
