<script setup lang="ts">
import CPUDebugView from './views/CPUDebugView.vue'
</script>

<template>
  <CPUDebugView />
</template>
