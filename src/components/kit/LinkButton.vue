<script setup lang="ts">
/** A figure that narrows a list on its own panel. `plain` keeps the colour of the text around it. */
defineProps<{ plain?: boolean }>()
</script>

<template>
  <button type="button" :class="{ plain }"><slot /></button>
</template>

<style scoped>
button {
  max-width: 100%;
  overflow: inherit;
  color: var(--accent);
  text-align: inherit;
  text-overflow: inherit;
  text-underline-offset: 2px;
  vertical-align: bottom;
  white-space: inherit;
}
.plain {
  color: inherit;
}
button:hover,
p button {
  text-decoration: underline;
}
</style>
