<script setup lang="ts">
defineProps<{ series: { label: string; color: string }[] }>()
</script>

<template>
  <ul class="row muted small legend">
    <li v-for="{ label, color } in series" :key="label">
      <span class="swatch" :style="{ background: color }" />{{ label }}
    </li>
  </ul>
</template>

<style scoped>
.legend {
  column-gap: var(--space-3);
}
.swatch {
  margin-right: 6px;
}
</style>
