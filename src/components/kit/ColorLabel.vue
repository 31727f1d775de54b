<script setup lang="ts">
defineProps<{ color: string }>()
</script>

<template>
  <span><span class="swatch" :style="{ background: color }" /><slot /></span>
</template>

<style scoped>
.swatch {
  margin-right: 6px;
}
</style>
